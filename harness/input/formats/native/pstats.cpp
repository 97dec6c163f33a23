// The statistics that Python's cProfile, profile, yappi and pyinstrument save, which are a marshalled dictionary:
//
//   {(file, line, name): (primitive calls, calls, tottime, cumtime, {caller: (calls, primitive calls, tottime,
//   cumtime)})}
//
// It has no whole stacks, so each function is one root node. The module `profile` gives a caller only its calls.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <set>
#include <span>
#include <tuple>

#include "base/text/quoting.hpp"
#include "base/text/strings.hpp"
#include "input/builders/call_graph_builder.hpp"
#include "input/formats/format.hpp"
#include "input/formats/native/marshal.hpp"

namespace tracegold::format::pstats {
namespace {

using Keys = std::array<std::string_view, 4>;
constexpr Keys kOfFunction{"primitive calls", "calls", "tottime", "cumtime"};
constexpr Keys kOfCaller{"calls", "primitive calls", "tottime", "cumtime"};
// The key by which the sampler of Python 3.15 says that its calls are samples.
constexpr std::string_view kSampled = "__sampled__";

// Marshal has no magic number. This is a dictionary that is empty, or whose first key is a tuple of three.
Confidence recognise(const Opening& opening) {
  std::string types(opening.head.substr(0, 3));
  for (char& type : types) type = static_cast<char>(static_cast<unsigned char>(type) & ~kMarshalReferable);
  return types == "{)\3" || types == "{(\3" || opening.head == "\xFB\x30" ? Confidence::certain : Confidence::none;
}

[[noreturn]] void malformed(std::string_view what, const Value& found) {
  throw Stop(Rule::file_malformed, {},
             fmt::format("The statistics need {} where they have {}.", what, abridge(to_json(found))));
}

auto identity_of(const Value& record) {
  return std::tuple(member(record, "file").text.view(), member(record, "name").text.view(),
                    member(record, "line").text.view());
}

Value record_of(const Value& key, std::span<const Value> figures, const Keys& names) {
  const std::vector<Value>& parts = key.items;
  if (key.kind != Kind::array || parts.size() != 3 || std::ranges::any_of(parts, is_container, &Value::kind))
    malformed("a function's file, line and name", key);
  Value record = make_object();
  add(record, "name", parts[2]);
  add(record, "file", parts[0]);
  add(record, "line", parts[1]);
  for (size_t i = 0; i < figures.size(); ++i) {
    if (!spells_weight(figures[i].text))
      malformed(fmt::format("the {} of {}", names.at(i), in_quotes(parts[2].text)), figures[i]);
    add(record, names.at(i), figures[i]);
  }
  return record;
}

// cProfile writes them in the order of their addresses, which differs between runs.
Value sorted(std::vector<Value> records) {
  std::ranges::stable_sort(records, {}, identity_of);
  return make_array(std::move(records));
}

Value callers_in(const Value& dictionary) {
  std::vector<Value> callers;
  for (size_t i = 0; i < dictionary.items.size(); i += 2) {
    const Value& figures = dictionary.items[i + 1];
    const bool has_times = figures.kind == Kind::array && figures.items.size() == kOfCaller.size();
    callers.push_back(
        record_of(dictionary.items[i], has_times ? std::span(figures.items) : std::span(&figures, 1), kOfCaller));
  }
  return sorted(std::move(callers));
}

// With a name for everything, as an exact golden shows it.
Value tree_of(const Value& dictionary) {
  Value tree = make_object();
  std::vector<Value> functions;
  for (size_t i = 0; i < dictionary.items.size(); i += 2) {
    const Value& key = dictionary.items[i];
    const Value& figures = dictionary.items[i + 1];
    if (key.items.size() == 1 && key.items[0].text.view() == kSampled && !is_container(figures.kind)) {
      add(tree, kSampled, figures);
      continue;
    }
    if (figures.kind != Kind::array || figures.items.size() != kOfFunction.size() + 1 ||
        figures.items.back().kind != Kind::object)
      malformed("a function's four figures and its callers", figures);
    functions.push_back(record_of(key, std::span(figures.items).first(kOfFunction.size()), kOfFunction));
    add(functions.back(), "callers", callers_in(figures.items.back()));
  }
  add(tree, "functions", sorted(std::move(functions)));
  return tree;
}

// Only a function's own entry is set against itself. cProfile keeps just one of two functions with the same file, line
// and name, such as the __init__ of two dataclasses, so a function's callees need not add up to it.
class GraphMaker {
 public:
  GraphMaker(const Value& tree, const Limits& limits)
      : functions_(member(tree, "functions")),
        is_sampled_(find(tree, kSampled) != nullptr),
        limits_(limits),
        builder_(limits) {}

  CallGraph make(Findings& faults) {
    builder_.add_measure("time", {Unit::s, is_sampled_ ? Counting::sampled : Counting::timed});
    for (size_t i = 0; i < functions_.items.size(); ++i)
      add_function(functions_.items[i], fmt::format("/functions/{}", i));
    const auto tell = [&](const Instances& found, Rule rule, std::string_view what) {
      found.report(faults, rule, Severity::error, fmt::format("{}, in {}.", what, counted(found.count(), "place")));
    };
    tell(repeated_, Rule::stack_reference, "A function has a second entry");
    tell(odd_counts_, Rule::number_sentinel, "A number of calls is no count");
    tell(excessive_, Rule::stack_inclusive, "A part of a function's time is more than the whole");
    tell(overcalled_, Rule::stack_total, "A function's callers call it more often than it is called");
    return builder_.finish();
  }

 private:
  // Times are added up in another order for a function than for its callers, and some writers round them.
  static bool exceeds(Weight part, Weight whole) {
    constexpr double kSlack = 1.01;
    constexpr double kRoundingSeconds = 1e-5;
    return approximately(part) > approximately(whole) * kSlack + kRoundingSeconds;
  }

  NodeIndex node_of(const Value& record) {
    const auto [file, name, number] = identity_of(record);
    std::uint32_t line = 0;
    std::from_chars(number.data(), number.data() + number.size(), line);
    return builder_.node_for(CallGraph::kNoParent, builder_.function_for(name, file, line));
  }

  std::optional<Weight> time_of(const Value& record, std::string_view key, const std::string& path) {
    return builder_.plain_weight(0, member(record, key).text, [&] { return Place{child_path(path, key)}; });
  }

  // The larger of the two, since yappi has them in the other order. pyinstrument does not count, and writes -1.
  std::uint64_t calls_of(const Value& record, const std::string& path) {
    Weight most;
    for (const std::string_view key : {"calls", "primitive calls"}) {
      const Value* count = find(record, key);
      if (count == nullptr || count->text.view() == "-1") continue;
      const Weight calls = parse_weight(count->text).value_or(kImpossibleWeight);
      if (calls >= Weight{} && calls < kImpossibleWeight) {
        most = std::max(most, calls);
      } else {
        odd_counts_.add([&] { return Example{{child_path(path, key)}, abridge(count->text)}; });
      }
    }
    return static_cast<std::uint64_t>(most.trillionths / whole_weight(1).trillionths);
  }

  void add_function(const Value& function, const std::string& path) {
    const NodeIndex node = node_of(function);
    const std::string_view name = member(function, "name").text;
    const auto example = [&](const std::string& text) {
      return Example{{path}, fmt::format("{} {}.", in_quotes(name), text)};
    };
    if (!listed_.insert(node).second) repeated_.add([&] { return example("is listed twice"); });
    const auto self = time_of(function, "tottime", path);
    const auto total = time_of(function, "cumtime", path);
    if (self) builder_.add_weight(node, 0, member(function, "tottime").text.view(), [&] { return Place{path}; });
    const std::uint64_t calls = calls_of(function, path);

    Int128 called = 0;
    Weight self_for_callers;
    const Value& callers = member(function, "callers");
    for (size_t i = 0; i < callers.items.size(); ++i) {
      const Value& caller = callers.items[i];
      const std::string at = fmt::format("{}/callers/{}", path, i);
      const std::uint64_t count = calls_of(caller, at);
      const Weight inclusive = find(caller, "cumtime") != nullptr ? time_of(caller, "cumtime", at).value_or(Weight{})
                                                                  : part_of(total.value_or(Weight{}), count, calls);
      builder_.graph().calls.push_back({node_of(caller), node, count, {inclusive}});
      if (builder_.graph().calls.size() > limits_.events) refuse(limits_, &Limits::events, {at});
      called += count;
      self_for_callers += time_of(caller, "tottime", at).value_or(Weight{});
    }
    if (is_sampled_ || !self || !total) return;
    if (calls > 0 && called > calls)
      overcalled_.add(
          [&] { return example(fmt::format("has {}, and its callers make {}", counted(calls, "call"), called)); });
    if (exceeds(*self, *total)) {
      excessive_.add([&] {
        return example(
            fmt::format("has a tottime of {} s, and a cumtime of {} s", to_string(*self), to_string(*total)));
      });
    } else if (exceeds(self_for_callers, *self)) {
      excessive_.add([&] {
        return example(fmt::format("has a tottime of {} s, and of {} s under its callers", to_string(*self),
                                   to_string(self_for_callers)));
      });
    }
  }

  // Where a caller has no time, all calls are taken to cost the same, as gprof takes them.
  static Weight part_of(Weight total, std::uint64_t count, std::uint64_t calls) {
    return calls == 0 ? Weight{} : Weight{total.trillionths / calls * std::min(count, calls)};
  }

  const Value& functions_;
  bool is_sampled_;
  Limits limits_;
  CallGraphBuilder builder_;
  std::set<NodeIndex> listed_;
  Instances repeated_;
  Instances odd_counts_;
  Instances excessive_;
  Instances overcalled_;
};

Document read(const Source& source, const ReadOptions& options) {
  Value tree = tree_of(read_marshal(read_all(source), source.limits));
  Document document{.binary = true};
  if (options.typed) document.calls = GraphMaker(tree, source.limits).make(document.faults);
  document.tree = std::move(tree);
  return document;
}

}  // namespace

Format entry() { return {.name = "pstats", .recognise = recognise, .read = read}; }

}  // namespace tracegold::format::pstats
