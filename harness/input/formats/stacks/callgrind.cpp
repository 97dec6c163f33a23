// The callgrind format, which cachegrind, yappi and others also write: what each function costs, and what it calls.
//
// It has no whole stacks, so each function is one root node. Positions are checked for their syntax only.
#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <unordered_map>

#include "base/text/pattern.hpp"
#include "base/text/quoting.hpp"
#include "base/text/strings.hpp"
#include "base/text/utf8.hpp"
#include "input/builders/call_graph_builder.hpp"
#include "input/formats/format.hpp"
#include "model/stacks/call_graph_notes.hpp"

namespace tracegold::format::callgrind {
namespace {

using Words = std::vector<std::string_view>;

Confidence recognise(const Opening& opening) {
  static const Pattern header(R"(^(?:[ \t]*(?:#.*|[a-z]+ ?:.*)?\r?\n)*events: *\pL.*\n(?s:.*\n)?(?:fl|fn|ob)=)");
  if (opening.binary) return Confidence::none;
  return opening.text.starts_with("# callgrind format") || header.found_in(opening.text) ? Confidence::certain
                                                                                         : Confidence::none;
}

bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::count(words, word) > 0;
}

// Simulated cache misses and mispredictions depend on addresses, so they are not taken to be exact.
MeasureKind kind_of(std::string_view event) {
  if (is_among(event, {"Ir", "Dr", "Dw", "Bc", "Bi", "Ge", "sysCount"})) return {.counting = Counting::exact};
  const std::string name = lower_case(event);
  if (is_among(name, {"ns", "nanoseconds"})) return {Unit::ns, Counting::timed};
  if (is_among(name, {"us", "microseconds"})) return {Unit::us, Counting::timed};
  if (is_among(name, {"ms", "milliseconds"})) return {Unit::ms, Counting::timed};
  if (name == "ticks" || contains(name, "time")) return {.counting = Counting::timed};
  // What a function frees is a negative cost.
  if (name.starts_with("memory")) return {.unit = Unit::byte, .may_be_signed = true};
  return {};
}

std::optional<std::uint64_t> parse_number(std::string_view word) {
  const bool hexadecimal = word.starts_with("0x");
  if (hexadecimal) word.remove_prefix(2);
  std::uint64_t number = 0;
  const auto parsed = std::from_chars(word.data(), word.data() + word.size(), number, hexadecimal ? 16 : 10);
  return parsed.ec == std::errc{} && parsed.ptr == word.data() + word.size() ? std::optional(number) : std::nullopt;
}

bool is_position(std::string_view word) {
  return word == "*" || parse_number(word.substr(word.starts_with('+') || word.starts_with('-') ? 1 : 0));
}

std::string in_decimal(std::string_view word) {
  const auto number = word.starts_with("0x") ? parse_number(word) : std::nullopt;
  return number ? std::to_string(*number) : std::string(word);
}

class Reader {
 public:
  explicit Reader(const Limits& limits) : limits_(limits), builder_(limits) {}

  void read_line(std::string_view text, std::uint32_t line) {
    line_ = line;
    if (text.starts_with('#')) return;
    const size_t key_end = std::min(text.find_first_not_of("abcdefghijklmnopqrstuvwxyz"), text.size());
    if (key_end == 0 && contains("0123456789+-*", text.substr(0, 1))) return read_costs(text);
    if (call_) malformed("A line of costs must follow \"calls=\".");
    const std::string_view rest = trim(text.substr(key_end));
    if (key_end > 0 && rest.starts_with('=')) return read_statement(text.substr(0, key_end), trim(rest.substr(1)));
    if (key_end > 0 && rest.starts_with(':')) return read_header(text.substr(0, key_end), trim(rest.substr(1)));
    // Xdebug starts each request with a banner.
    if (!text.starts_with("===="))
      malformed(fmt::format("This is no line of the callgrind format: {}.", in_quotes(text)));
  }

  CallGraph finish(Findings& faults) {
    if (call_) malformed("The file is cut short: no line of costs follows the last \"calls=\".");
    if (builder_.graph().measures.empty()) malformed("The file is cut short: it has no line \"events:\".");
    end_part();
    // yappi names all functions first, and then gives each its costs.
    if (creator_ == "yappi" && std::ranges::count(has_costs_, false) > 0) cut_short("functions have no costs");
    undefined_.report(faults, Rule::stack_reference, Severity::error,
                      fmt::format("A number stands for a name that was not given before, or for two names, on {}.",
                                  counted(undefined_.count(), "line")));
    append(faults, std::move(faults_));
    CallGraph graph = builder_.finish();
    for (CallGraph::Call& call : graph.calls) call.inclusive.resize(graph.measures.size());
    for (size_t i = 0; i < stated_.size() && !lacks_totals_; ++i)
      graph.measures[i].total = {to_string(stated_[i]), {"", totals_line_}};
    for (size_t i = 0; i < unlisted_.size(); ++i) {
      if (unlisted_[i] > Weight{}) note_unlisted_weight(graph, i, unlisted_[i]);
    }
    if (!creator_.empty()) graph.notes.emplace_back("creator", creator_);
    return graph;
  }

 private:
  using Names = std::unordered_map<std::uint64_t, std::string>;

  // A file may hold several dumps or threads, each with a header of its own.
  struct Part {
    std::vector<size_t> measures;  // of its events, in their order
    std::vector<Weight> sums;      // likewise
    std::vector<Weight> summary;
    std::uint32_t summary_line = 0;
    bool ends_with_summary = false;
    bool has_totals = false;
  };

  [[noreturn]] void malformed(std::string message) const {
    throw Stop(Rule::file_malformed, {"", line_}, std::move(message));
  }

  void cut_short(std::string_view why) {
    faults_.push_back(error(Rule::file_malformed, {"", line_}, fmt::format("The file is cut short: {}.", why)));
  }

  void read_header(std::string_view key, std::string_view value) {
    if (key == "creator") creator_ = value;
    if (key == "desc" && value.starts_with("I1 cache")) describes_caches_ = true;
    if (key == "positions") positions_ = split_words(value).size();
    if (key == "events") start_part(split_words(value));
    if (key == "totals") add_totals(weights_of(split_words(value)));
    if (key == "summary") {
      part_.summary = weights_of(split_words(value));
      part_.summary_line = line_;
      part_.ends_with_summary = true;
    }
  }

  void start_part(const Words& events) {
    if (events.empty()) malformed("The line \"events:\" names no event.");
    if (events.size() > kMostMeasures)
      throw Stop(Rule::input_unsupported, {"", line_}, fmt::format("At most {} events are read.", kMostMeasures));
    if (!part_.measures.empty()) end_part();
    const std::vector<CallGraph::Measure>& measures = builder_.graph().measures;
    for (const std::string_view event : events) {
      const auto known = std::ranges::find(measures, event, &CallGraph::Measure::name);
      part_.measures.push_back(static_cast<size_t>(known - measures.begin()));
      if (known == measures.end()) builder_.add_measure(std::string(event), kind_of(event));
    }
    part_.sums.resize(events.size());
  }

  void end_part() {
    // Cachegrind names no creator, and its last line is a summary that is the total.
    const bool by_cachegrind = creator_.empty() && describes_caches_;
    if (by_cachegrind && !part_.has_totals && part_.ends_with_summary) add_totals(part_.summary);
    if (!part_.has_totals && (by_cachegrind || creator_.starts_with("callgrind-")))
      cut_short(
          fmt::format("its writer ends with a line \"{}:\", and there is none", by_cachegrind ? "summary" : "totals"));
    lacks_totals_ |= !part_.has_totals;
    if (!by_cachegrind) check_summary();
    part_ = {};
  }

  // It may exceed the sum. The specification only says that it should not be less, and clocks and peaks often are.
  void check_summary() {
    unlisted_.resize(builder_.graph().measures.size());
    for (size_t i = 0; i < std::min(part_.summary.size(), part_.sums.size()); ++i)
      unlisted_[part_.measures[i]] += std::max(part_.summary[i] - part_.sums[i], Weight{});
    for (size_t i = 0; i < std::min(part_.summary.size(), part_.sums.size()); ++i) {
      const CallGraph::Measure& measure = builder_.graph().measures[part_.measures[i]];
      if (measure.kind.counting != Counting::exact || part_.summary[i] >= part_.sums[i]) continue;
      faults_.push_back(warning(Rule::stack_total, {"", part_.summary_line},
                                fmt::format("The summary of {} is {}, which is less than the sum of the costs, {}.",
                                            measure.name, to_string(part_.summary[i]), to_string(part_.sums[i]))));
      return;
    }
  }

  void add_totals(const std::vector<Weight>& totals) {
    require_events(totals.size());
    stated_.resize(builder_.graph().measures.size());
    for (size_t i = 0; i < totals.size(); ++i) stated_[part_.measures[i]] += totals[i];
    part_.has_totals = true;
    totals_line_ = line_;
  }

  [[nodiscard]] std::vector<Weight> weights_of(const Words& words) const {
    std::vector<Weight> weights;
    for (const std::string_view word : words) {
      const auto weight = parse_weight(in_decimal(word));
      if (!weight) malformed(fmt::format("A cost is needed here, not {}.", in_quotes(word)));
      weights.push_back(*weight);
    }
    return weights;
  }

  void require_events(size_t costs) const {
    if (costs <= part_.measures.size()) return;
    throw Stop(
        Rule::stack_length, {"", line_},
        fmt::format("The line has {}, but \"events:\" names {}.", counted(costs, "cost"), part_.measures.size()));
  }

  // "(7) main" gives a name a number, and "(7)" uses it.
  std::string name_of(std::string_view text, Names& names) {
    const size_t close = text.starts_with('(') ? text.find(')') : std::string_view::npos;
    const auto number = close != std::string_view::npos ? parse_number(text.substr(1, close - 1)) : std::nullopt;
    if (!number) return std::string(text);
    const std::string_view given = trim(text.substr(close + 1));
    const auto [known, added] = names.try_emplace(*number, given.empty() ? text : given);
    // A later part may number its names anew.
    if (given.empty() ? added : given != known->second && totals_line_ == 0)
      undefined_.add([&] { return Example{{"", line_}, fmt::format("line {}: {}", line_, in_quotes(text))}; });
    if (!given.empty()) known->second = given;
    return known->second;
  }

  // By name alone: where code is inlined, a call names another file than its callee does.
  NodeIndex node_named(const std::string& name, const std::string& file) {
    const auto [entry, added] = nodes_.try_emplace(name);
    if (added) {
      entry->second = builder_.node_for(CallGraph::kNoParent, builder_.function_for(name, file), line_);
      has_costs_.resize(builder_.graph().nodes.size());
    }
    return entry->second;
  }

  void read_statement(std::string_view key, std::string_view value) {
    if (is_among(key, {"fl", "fi", "fe"})) {
      file_ = name_of(value, files_);
    } else if (is_among(key, {"cfi", "cfl"})) {
      called_file_ = name_of(value, files_);
    } else if (key == "fn") {
      function_ = node_named(name_of(value, functions_), file_);
    } else if (key == "cfn") {
      callee_ = node_named(name_of(value, functions_), called_file_.empty() ? file_ : called_file_);
      called_file_.clear();
    } else if (key == "calls") {
      const Words words = split_words(value);
      call_ = words.empty() ? std::nullopt : parse_number(words[0]);
      if (!call_) malformed(fmt::format("The number of calls is needed here, not {}.", in_quotes(value)));
      if (!callee_) throw Stop(Rule::stack_reference, {"", line_}, "No line \"cfn=\" says which function is called.");
    } else if (is_among(key, {"ob", "cob", "jfi", "jfn", "frfn"})) {
      name_of(value, key.ends_with("ob") ? objects_ : key == "jfi" ? files_ : functions_);
    } else if (!is_among(key, {"jump", "jcnd", "rec"})) {
      malformed(fmt::format("The callgrind format has no line {}.", in_quotes(fmt::format("{}=", key))));
    }
  }

  void read_costs(std::string_view text) {
    const Words words = split_words(text);
    if (words.size() < positions_ ||
        !std::all_of(words.begin(), words.begin() + static_cast<std::ptrdiff_t>(positions_), is_position))
      malformed(
          fmt::format("A line of costs starts with {}, unlike {}.", counted(positions_, "position"), in_quotes(text)));
    if (!function_) throw Stop(Rule::stack_reference, {"", line_}, "No line \"fn=\" says whose costs these are.");
    require_events(words.size() - positions_);
    part_.ends_with_summary = false;
    has_costs_[*function_] = true;
    CallGraph::Call* call = call_ ? &call_to_callee() : nullptr;
    for (size_t i = 0; i + positions_ < words.size(); ++i) {
      const std::string cost = in_decimal(words[i + positions_]);
      const size_t measure = part_.measures[i];
      const auto weight = parse_weight(cost);
      if (!weight && !is_non_finite(cost)) malformed(fmt::format("A cost is needed here, not {}.", in_quotes(cost)));
      if (call == nullptr) {
        builder_.add_weight(*function_, measure, cost, [&] { return Place{"", line_}; });
        if (weight && *weight < kImpossibleWeight) part_.sums[i] += *weight;
      } else if (weight && *weight >= Weight{} && *weight < kImpossibleWeight) {
        call->inclusive[measure] += *weight;
      } else {
        add_odd_call(*call, measure, cost);
      }
    }
  }

  void add_odd_call(CallGraph::Call& call, size_t measure, const std::string& cost) {
    const Weight weight = parse_weight(cost).value_or(Weight{});
    if (weight < Weight{} && weight > Weight{} - kImpossibleWeight) {
      call.inclusive[measure] += weight;
      if (builder_.graph().measures[measure].kind.may_be_signed) return;
    }
    builder_.note_oddity(measure, cost, {"", line_});
  }

  // One for all the places from which a function calls another.
  CallGraph::Call& call_to_callee() {
    std::vector<CallGraph::Call>& calls = builder_.graph().calls;
    const auto [entry, added] = calls_.try_emplace(std::uint64_t{*function_} << 32 | *callee_, calls.size());
    if (added) calls.push_back({.caller = *function_, .callee = *callee_, .line = line_});
    if (calls.size() > limits_.events) refuse(limits_, &Limits::events, {"", line_});
    CallGraph::Call& call = calls[entry->second];
    call.count += *call_;
    call.inclusive.resize(builder_.graph().measures.size());
    call_.reset();
    return call;
  }

  Limits limits_;
  CallGraphBuilder builder_;
  std::uint32_t line_ = 0;
  Findings faults_;
  Instances undefined_;

  std::string creator_;
  bool describes_caches_ = false;
  size_t positions_ = 1;
  Part part_;
  std::vector<Weight> stated_;    // for each measure, over all parts
  std::vector<Weight> unlisted_;  // likewise, what summaries have beyond the costs
  std::uint32_t totals_line_ = 0;
  bool lacks_totals_ = false;

  Names objects_;
  Names files_;
  Names functions_;
  std::unordered_map<std::string, NodeIndex> nodes_;
  std::unordered_map<std::uint64_t, size_t> calls_;  // by caller and callee
  std::vector<bool> has_costs_;                      // for each node

  std::string file_;
  std::string called_file_;
  std::optional<NodeIndex> function_;
  std::optional<NodeIndex> callee_;
  std::optional<std::uint64_t> call_;  // its count, until its costs come
};

Document read(const Source& source, const ReadOptions& options) {
  const std::string bytes = read_all(source);
  std::string_view rest = bytes;
  if (rest.starts_with(kByteOrderMark)) rest.remove_prefix(kByteOrderMark.size());
  Document document;
  Reader reader(source.limits);
  for (std::uint32_t line = 1; !rest.empty(); ++line) {
    const size_t end = std::min(rest.find('\n'), rest.size() - 1) + 1;
    const Words words = split_words(trim(rest.substr(0, end)));
    rest.remove_prefix(end);
    if (words.empty()) continue;
    std::string text = join({words.begin(), words.end()}, " ");
    // A file's name is any bytes.
    if (find_invalid_utf8(text) != std::string::npos) text = printable(text);
    reader.read_line(text, line);
    document.text.lines.push_back({std::move(text), line});
  }
  CallGraph graph = reader.finish(document.faults);
  if (options.typed) document.calls = std::move(graph);
  return document;
}

}  // namespace

Format entry() { return {.name = "callgrind", .recognise = recognise, .read = read, .may_be_plain = true}; }

}  // namespace tracegold::format::callgrind
