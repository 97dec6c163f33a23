#include "model/stacks/stacks.hpp"

#include <algorithm>

namespace tracegold {
namespace {

// Each node's callees, as lists that are threaded through one array.
struct Children {
  explicit Children(const CallGraph& graph)
      : first(graph.nodes.size() + 1, CallGraph::kNoParent), next(graph.nodes.size()) {
    for (auto node = static_cast<NodeIndex>(graph.nodes.size()); node-- > 0;) {
      NodeIndex& head = first[std::min<size_t>(graph.nodes[node].parent, graph.nodes.size())];
      next[node] = head;
      head = node;
    }
  }

  std::vector<NodeIndex> first;  // and last, the first root
  std::vector<NodeIndex> next;
};

// A recursive call is inside the cost that it would add to, and longer cycles can only be bounded.
void add_calls(const CallGraph& graph, size_t measure, const std::vector<FunctionTotal*>& by_function, Weight total) {
  for (const CallGraph::Call& call : graph.calls) {
    FunctionTotal* caller = by_function[graph.nodes[call.caller].function];
    if (caller != nullptr && caller != by_function[graph.nodes[call.callee].function])
      caller->inclusive = std::min(caller->inclusive + call.inclusive[measure], total);
  }
}

}  // namespace

StackTotals totals_of(const Profile& profile, size_t measure) {
  const CallGraph& graph = profile.document->calls.value();
  const std::deque<Weight>& self = graph.measures[measure].self;
  StackTotals totals;
  std::vector<FunctionTotal*> by_function;
  std::vector<size_t> slots;  // the same for functions of one name
  std::map<const FunctionTotal*, size_t> slot_of;
  for (const std::string& name : profile.roles.stacks.names) {
    by_function.push_back(name.empty() ? nullptr : &totals.functions[name]);
    slots.push_back(slot_of.try_emplace(by_function.back(), slot_of.size()).first->second);
  }

  // The totals so far only grow by what is below a node while it is open.
  struct Open {
    NodeIndex node;
    FunctionTotal* owner;  // its own function, or that of the nearest caller which is not left out
    Weight total_before;
    std::uint64_t samples_before;
  };
  std::vector<Open> open;
  std::vector<std::uint32_t> times_open(slot_of.size());
  const Children children(graph);
  for (NodeIndex next = children.first.back(); next != CallGraph::kNoParent || !open.empty();) {
    if (next != CallGraph::kNoParent) {
      const CallGraph::Node& node = graph.nodes[next];
      FunctionTotal* own = by_function[node.function];
      if (own != nullptr && own->line == 0) own->line = node.line;
      open.push_back({next, own != nullptr || open.empty() ? own : open.back().owner, totals.total, totals.samples});
      if (open.back().owner != nullptr) open.back().owner->self += self[next];
      totals.total += self[next];
      totals.samples += node.samples;
      ++times_open[slots[node.function]];
      next = children.first[next];
      continue;
    }
    const Open done = open.back();
    open.pop_back();
    const FunctionIndex function = graph.nodes[done.node].function;
    if (--times_open[slots[function]] == 0 && by_function[function] != nullptr) {
      by_function[function]->inclusive += totals.total - done.total_before;
      by_function[function]->samples += totals.samples - done.samples_before;
    }
    next = children.next[done.node];
  }
  add_calls(graph, measure, by_function, totals.total);
  return totals;
}

}  // namespace tracegold
