// V8's .cpuprofile: a call tree, and samples of it, each with the time since the one before.
#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

#include "formats/format.hpp"
#include "read/call_graph_builder.hpp"
#include "read/trace_builder.hpp"
#include "text/quoting.hpp"

namespace tracegold::format {
namespace {

// By the id that the file gives it.
using NodeNumbers = std::unordered_map<std::string_view, std::uint32_t>;

Confidence recognise(const Value& tree) {
  return find(tree, "nodes") != nullptr && find(tree, "timeDeltas") != nullptr ? Confidence::certain : Confidence::none;
}

Time read_time(const Value& value, const std::string& path) {
  const auto time = parse_time(value.text, Unit::us);
  if (!time)
    throw Stop(Rule::trace_malformed, {path, value.line},
               fmt::format("A time is needed here, not {}.", abridge(to_json(value))));
  return std::clamp(*time, Time{} - kFarthestTime / 4, kFarthestTime / 4);
}

// A node lists its children, or in the pieces that Chrome streams, names its parent.
CallGraph read_tree_of_nodes(const Value& nodes, NodeNumbers& numbers) {
  std::unordered_map<std::string_view, const Value*> by_id;
  std::unordered_map<std::string_view, std::string_view> parent_of;
  for (const Value& node : nodes.items) {
    const std::string& id = member(node, "id").text;
    by_id.emplace(id, &node);
    if (const Value* parent = find(node, "parent")) parent_of.emplace(id, parent->text);
    for (const Value& child : member(node, "children").items) parent_of.emplace(child.text, id);
  }
  CallGraphBuilder builder({});
  builder.add_measure("samples", {.counting = Counting::sampled});
  builder.graph().counts_samples = true;
  for (const Value& node : nodes.items) {
    // Its callers that have no number yet, from itself up.
    std::vector<std::string_view> chain;
    std::string_view id = member(node, "id").text;
    bool has_caller = true;
    while (has_caller && !numbers.contains(id)) {
      if (chain.size() == by_id.size())
        throw Stop(Rule::trace_malformed, {"/nodes", node.line}, "A node is its own caller.");
      chain.push_back(id);
      const auto parent = parent_of.find(id);
      has_caller = parent != parent_of.end() && by_id.contains(parent->second);
      if (has_caller) id = parent->second;
    }
    std::uint32_t parent = has_caller ? numbers.at(id) : CallGraph::kNoParent;
    for (; !chain.empty(); chain.pop_back()) {
      const Value& frame = member(*by_id.at(chain.back()), "callFrame");
      parent = numbers[chain.back()] =
          builder.node_for(parent, builder.function_for(member(frame, "functionName").text), frame.line);
    }
  }
  return builder.finish();
}

void read(Document& document) {
  const Value& root = *document.tree;
  const Value& samples = member(root, "samples");
  const Value& deltas = member(root, "timeDeltas");
  if (samples.items.size() != deltas.items.size()) {
    throw Stop(Rule::trace_malformed, {"/timeDeltas", deltas.line},
               fmt::format("There are {} but {}.", counted(samples.items.size(), "sample"),
                           counted(deltas.items.size(), "time delta")));
  }
  NodeNumbers numbers;
  CallGraph graph = read_tree_of_nodes(member(root, "nodes"), numbers);
  const Window session{read_time(member(root, "startTime"), "/startTime"),
                       read_time(member(root, "endTime"), "/endTime")};

  TraceBuilder builder(Unit::us);
  builder.name_track("", "", "samples");
  Time now = session.begin;
  for (size_t i = 0; i < samples.items.size(); ++i) {
    const auto number = numbers.find(samples.items[i].text);
    if (number == numbers.end()) {
      throw Stop(Rule::trace_malformed, {fmt::format("/samples/{}", i), samples.items[i].line},
                 "This sample names a node that does not exist.");
    }
    CallGraph::Node& node = graph.nodes[number->second];
    ++node.samples;
    graph.measures[0].self[number->second] += whole_weight(1);
    now = std::clamp(now + read_time(deltas.items[i], fmt::format("/timeDeltas/{}", i)), Time{} - kFarthestTime,
                     kFarthestTime);
    builder.add({.kind = EventKind::sample,
                 .written_kind = 'i',
                 .name = graph.functions[node.function].name,
                 .category = "sample",
                 .start = now,
                 .line = deltas.items[i].line});
  }
  document.calls = std::move(graph);
  Trace& trace = document.trace.emplace(builder.finish("/timeDeltas", kMicrosecond, document.faults));
  trace.tracks[0].sampled = true;
  trace.clock = Clock::steady;
  trace.session = session;
}

}  // namespace

Format cpuprofile() { return {.name = "cpuprofile", .recognise_tree = recognise, .read_tree = read}; }

}  // namespace tracegold::format
