// The callgrind format, which cachegrind, yappi and others also write: what each function costs, and what it calls.
//
// It has no whole stacks, so each function is one root node. Positions are checked for their syntax only.
#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <unordered_map>

#include "base/text/quoting.hpp"
#include "base/text/strings.hpp"
#include "base/text/utf8.hpp"
#include "input/builders/call_graph_builder.hpp"
#include "input/formats/callgrind/callgrind_words.hpp"
#include "model/stacks/call_graph_notes.hpp"

namespace tracegold::format::callgrind {
namespace {

// Valgrind's cache simulator counts a thread's last basic block in the calls that lead to it, and in the summary only.
constexpr Weight kLongestBasicBlock = whole_weight(100);

class Reader {
 public:
  explicit Reader(const Limits& limits) : limits_(limits), builder_(limits) {}

  void read_line(std::string_view text, std::uint32_t line) {
    line_ = line;
    if (text.starts_with('#')) return;
    if (contains("0123456789+-*", text.substr(0, 1))) return read_costs(text);
    if (call_) malformed("A line of costs must follow \"calls=\".");
    const auto keyed = split_keyed_line(text);
    if (keyed && keyed->separator == '=') return read_statement(keyed->key, keyed->value);
    if (keyed) return read_header(keyed->key, keyed->value);
    if (!is_banner(text)) malformed(fmt::format("This is no line of the callgrind format: {}.", in_quotes(text)));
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
    for (CallGraph::Measure& measure : graph.measures) measure.kind.may_be_signed |= is_difference_;
    if (is_difference_) graph.notes.emplace_back(kDifference, "Files compared");
    if (!creator_.empty()) graph.notes.emplace_back("creator", creator_);
    return graph;
  }

 private:
  using Names = std::unordered_map<std::uint64_t, std::string>;

  using Keys = std::set<std::string, std::less<>>;

  struct Sums {
    std::vector<Weight> costs;
    std::uint32_t line = 0;
  };

  // A file may hold several dumps or threads, each with a header of its own.
  struct Part {
    std::vector<size_t> measures;  // of its events, in their order
    std::vector<Weight> sums;      // likewise
    Keys keys;                     // of its header
    Sums summary;
    std::optional<Sums> totals;
    bool ends_with_summary = false;
    bool has_body = false;
  };

  [[noreturn]] void malformed(std::string message) const {
    throw Stop(Rule::file_malformed, {"", line_}, std::move(message));
  }

  void cut_short(std::string_view why) {
    faults_.push_back(error(Rule::file_malformed, {"", line_}, fmt::format("The file is cut short: {}.", why)));
  }

  // The lines of a header have no set order. Only "summary" and "totals" may also follow their part's costs.
  [[nodiscard]] bool starts_next_part(std::string_view key) const {
    if (!part_.keys.contains("events") && parts_ == 0) return false;
    if (is_among(key, {"part", "positions", "events", "summary"}) && part_.keys.contains(key)) return true;
    return part_.has_body && is_among(key, {"version", "creator", "pid", "cmd", "part", "thread", "desc", "positions",
                                            "event", "events"});
  }

  void read_header(std::string_view key, std::string_view value) {
    if (starts_next_part(key)) end_part();
    part_.keys.emplace(key);
    if (key == "creator") creator_ = value;
    if (key == "desc" && value.starts_with("I1 cache")) describes_caches_ = true;
    if (key == "desc" && value.starts_with("Files compared")) is_difference_ = true;
    if (key == "thread") builder_.set_labels({{kThreadLabel, std::string(value)}});
    if (key == "positions") positions_ = split_words(value).size();
    if (key == "events") read_events(split_words(value));
    if (key == "totals") part_.totals = {weights_of(split_words(value)), line_};
    if (key == "summary") {
      part_.summary = {weights_of(split_words(value)), line_};
      part_.ends_with_summary = true;
    }
  }

  void read_events(const Words& events) {
    if (events.empty()) malformed("The line \"events:\" names no event.");
    if (events.size() > kMostMeasures)
      throw Stop(Rule::input_unsupported, {"", line_}, fmt::format("At most {} events are read.", kMostMeasures));
    if (!part_.keys.contains("positions")) positions_ = 1;
    part_.measures.clear();
    const std::vector<CallGraph::Measure>& measures = builder_.graph().measures;
    for (const std::string_view event : events) {
      const auto known = std::ranges::find(measures, event, &CallGraph::Measure::name);
      part_.measures.push_back(static_cast<size_t>(known - measures.begin()));
      if (known == measures.end()) builder_.add_measure(std::string(event), kind_of(event));
    }
    part_.sums.resize(events.size());
  }

  // Cachegrind names no creator, and its last line is a summary that is the total. Without its cache simulator, it has
  // only a command above its events.
  bool is_by_cachegrind() {
    const bool is_bare = part_.keys == Keys{"cmd", "events", "summary"} && builder_.graph().calls.empty();
    return creator_.empty() && (describes_caches_ || is_difference_ || (is_bare && part_.ends_with_summary));
  }

  void end_part() {
    const bool by_cachegrind = is_by_cachegrind();
    if (by_cachegrind && !part_.totals && part_.ends_with_summary) part_.totals = part_.summary;
    if (part_.totals) {
      add_totals(*part_.totals);
    } else if (by_cachegrind || creator_.starts_with("callgrind-")) {
      cut_short(
          fmt::format("its writer ends with a line \"{}:\", and there is none", by_cachegrind ? "summary" : "totals"));
    }
    lacks_totals_ |= !part_.totals;
    if (!by_cachegrind) check_summary();
    // A part that names no events has those of the one before.
    part_ = {.measures = part_.measures, .sums = std::vector<Weight>(part_.sums.size())};
    builder_.set_labels({});
    ++parts_;
  }

  // It may exceed the sum. The specification only says that it should not be less, and clocks and peaks often are.
  void check_summary() {
    const std::vector<Weight>& summary = part_.summary.costs;
    unlisted_.resize(builder_.graph().measures.size());
    std::optional<size_t> short_one;
    for (size_t i = 0; i < std::min(summary.size(), part_.sums.size()); ++i) {
      unlisted_[part_.measures[i]] += std::max(summary[i] - part_.sums[i], Weight{});
      const bool is_exact = builder_.graph().measures[part_.measures[i]].kind.counting == Counting::exact;
      if (!short_one && is_exact && summary[i] < part_.sums[i]) short_one = i;
    }
    if (!short_one) return;
    builder_.graph().measures[part_.measures[*short_one]].short_total = summary[*short_one];
    const bool by_valgrind = creator_.starts_with("callgrind-");
    // Then the summary no longer tells how much is in calls only.
    for (const size_t measure : part_.measures) unlisted_[measure] += by_valgrind ? kLongestBasicBlock : Weight{};
    faults_.push_back(warning(Rule::stack_total, {"", part_.summary.line},
                              fmt::format("The summary of {} is {}, which is less than the sum of the costs, {}.{}",
                                          builder_.graph().measures[part_.measures[*short_one]].name,
                                          to_string(summary[*short_one]), to_string(part_.sums[*short_one]),
                                          by_valgrind ? "\nLook for signal handlers, which it may leave out." : "")));
  }

  void add_totals(const Sums& totals) {
    require_events(totals.costs.size(), totals.line);
    stated_.resize(builder_.graph().measures.size());
    for (size_t i = 0; i < totals.costs.size(); ++i) stated_[part_.measures[i]] += totals.costs[i];
    totals_line_ = totals.line;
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

  void require_events(size_t costs, std::uint32_t line) const {
    if (costs <= part_.measures.size()) return;
    throw Stop(
        Rule::stack_length, {"", line},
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
    if (given.empty() ? added : given != known->second && parts_ == 0)
      undefined_.add([&] { return Example{{"", line_}, fmt::format("line {}: {}", line_, in_quotes(text))}; });
    if (!given.empty()) known->second = with_parts_named(given, names);
    return known->second;
  }

  // With --compress-mangled, "(7)'(2)" is the function 7 as called from the function 2.
  static std::string with_parts_named(std::string_view name, const Names& names) {
    if (!name.starts_with('(') || !contains(name, ")'")) return std::string(name);
    std::vector<std::string> parts;
    for (const std::string_view part : split(name, '\'')) {
      const bool is_reference = part.starts_with('(') && part.ends_with(')');
      const auto number = is_reference ? parse_number(part.substr(1, part.size() - 2)) : std::nullopt;
      const auto known = number ? names.find(*number) : names.end();
      // Only the function itself is spelled out, so that names cannot double from line to line.
      const bool is_spelled = parts.empty() && known != names.end() && !contains(known->second, "'(");
      parts.emplace_back(is_spelled ? std::string_view(known->second) : part);
    }
    return join(parts, "'");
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
    part_.has_body = true;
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
      call_ = count_before_target(key, value);
      if (!callee_) throw Stop(Rule::stack_reference, {"", line_}, "No line \"cfn=\" says which function is called.");
    } else if (is_among(key, {"ob", "cob", "jfi", "jfn", "frfn"})) {
      name_of(value, key.ends_with("ob") ? objects_ : key == "jfi" ? files_ : functions_);
    } else if (is_among(key, {"jump", "jcnd"})) {
      count_before_target(key, replace_all(value, "/", " "));  // valgrind has "jcnd=3/4" for the grammar's two numbers
    } else if (key != "rec") {
      malformed(fmt::format("The callgrind format has no line {}.", in_quotes(fmt::format("{}=", key))));
    }
  }

  std::uint64_t count_before_target(std::string_view key, std::string_view value) {
    const Words words = split_words(value);
    const auto count = words.empty() ? std::nullopt : parse_number(words[0]);
    if (!count || !std::ranges::all_of(words, is_position))
      malformed(fmt::format("A count and a position must follow \"{}=\", not {}.", key, in_quotes(value)));
    return *count;
  }

  void read_costs(std::string_view text) {
    const Words words = split_words(text);
    if (words.size() < positions_ ||
        !std::all_of(words.begin(), words.begin() + static_cast<std::ptrdiff_t>(positions_), is_position))
      malformed(
          fmt::format("A line of costs starts with {}, unlike {}.", counted(positions_, "position"), in_quotes(text)));
    if (!function_) throw Stop(Rule::stack_reference, {"", line_}, "No line \"fn=\" says whose costs these are.");
    require_events(words.size() - positions_, line_);
    part_.ends_with_summary = false;
    part_.has_body = true;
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
  bool is_difference_ = false;
  size_t positions_ = 1;
  size_t parts_ = 0;  // that have ended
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
