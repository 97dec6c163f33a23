#include "model/stacks/frames.hpp"

#include <algorithm>
#include <numeric>

namespace tracegold {
namespace {

std::vector<bool> reached_by_calls(const CallGraph& graph, const FrameSet& callers) {
  std::vector<std::vector<NodeIndex>> callees(graph.nodes.size());
  std::vector<bool> reached(graph.nodes.size(), true);
  for (const CallGraph::Call& call : graph.calls) {
    callees[call.caller].push_back(call.callee);
    if (call.caller != call.callee) reached[call.callee] = false;
  }
  std::vector<NodeIndex> pending;
  for (NodeIndex node = 0; node < graph.nodes.size(); ++node) {
    if (reached[node]) pending.push_back(node);
  }
  while (!pending.empty()) {
    const NodeIndex node = pending.back();
    pending.pop_back();
    if (callers[graph.nodes[node].function]) continue;
    for (const NodeIndex callee : callees[node]) {
      if (!reached[callee]) pending.push_back(callee);
      reached[callee] = true;
    }
  }
  return reached;
}

}  // namespace

std::vector<bool> at_or_below(const CallGraph& graph, const FrameSet& frames) {
  std::vector<bool> below;
  for (const CallGraph::Node& node : graph.nodes)
    below.push_back(frames[node.function] || (node.parent != CallGraph::kNoParent && below[node.parent]));
  return below;
}

Weight total_weight(const CallGraph& graph, size_t measure) {
  return std::accumulate(graph.measures[measure].self.begin(), graph.measures[measure].self.end(), Weight{});
}

Weight inclusive_weight(const CallGraph& graph, size_t measure, const FrameSet& frames) {
  const std::vector<bool> below = at_or_below(graph, frames);
  Weight weight;
  for (size_t node = 0; node < below.size(); ++node) {
    if (below[node]) weight += graph.measures[measure].self[node];
  }
  if (graph.calls.empty()) return weight;
  for (const CallGraph::Call& call : graph.calls) {
    if (below[call.caller] && !below[call.callee]) weight += call.inclusive[measure];
  }
  return std::min(weight, total_weight(graph, measure));  // calls that lead back to the frames count twice
}

std::vector<bool> reached_without(const CallGraph& graph, const FrameSet& callers) {
  if (!graph.calls.empty()) return reached_by_calls(graph, callers);
  const std::vector<bool> below = at_or_below(graph, callers);
  std::vector<bool> reached;
  for (const CallGraph::Node& node : graph.nodes)
    reached.push_back(node.parent == CallGraph::kNoParent || !below[node.parent]);
  return reached;
}

std::vector<std::string> stack_down_to(const Profile& profile, NodeIndex node) {
  const CallGraph& graph = *profile.document->calls;
  std::vector<std::string> names;
  for (; node != CallGraph::kNoParent; node = graph.nodes[node].parent) {
    const std::string& name = profile.roles.stacks.names[graph.nodes[node].function];
    if (!name.empty()) names.push_back(name);
  }
  std::ranges::reverse(names);
  return names;
}

std::vector<Weight> subtree_weights(const CallGraph& graph, size_t measure) {
  std::vector<Weight> weights(graph.measures[measure].self.begin(), graph.measures[measure].self.end());
  for (size_t node = weights.size(); node-- > 0;) {
    if (graph.nodes[node].parent != CallGraph::kNoParent) weights[graph.nodes[node].parent] += weights[node];
  }
  return weights;
}

}  // namespace tracegold
