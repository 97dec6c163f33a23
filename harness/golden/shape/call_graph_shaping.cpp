// The shape of a call graph in a golden of format 2: its call paths, each with the samples that end in it.
// Later formats have the shape of stack_shape.hpp.
#include <map>

#include "golden/shape/shaping.hpp"

namespace tracegold {
namespace {

struct CallPath {
  std::uint64_t samples = 0;
  size_t depth = 0;
  std::map<std::string, CallPath> callees;
};

Shape::Runs runs_of(Shape& shape, const CallPath& path) {
  Shape::Runs runs;
  for (const auto& [function, callee] : path.callees) {
    const Shape::Details details{{"(samples)", std::to_string(callee.samples)}};
    runs.push_back({shape.add_node(shape.add_head(function, details), runs_of(shape, callee)), 1});
  }
  return runs;
}

}  // namespace

void shape_call_graph(Shaper& shaper, const Limits& limits) {
  CallPath root;
  std::vector<CallPath*> path_of_node;
  const CallGraph& graph = *shaper.profile.document->calls;
  for (const CallGraph::Node& node : graph.nodes) {
    CallPath& caller = node.parent == CallGraph::kNoParent ? root : *path_of_node[node.parent];
    const std::string function = shaper.stable_text(graph.functions[node.function].name);
    if (shaper.is_ignored(function)) {
      path_of_node.push_back(&caller);
      continue;
    }
    CallPath& path = *path_of_node.emplace_back(&caller.callees[function]);
    path.samples += node.samples;
    path.depth = caller.depth + 1;
    if (path.depth > limits.depth) refuse(limits, &Limits::depth, {});
  }
  shaper.shape.roots = runs_of(shaper.shape, root);
}

}  // namespace tracegold
