#include "checks/expect/flame_picture.hpp"

#include <algorithm>

#include "base/text/quoting.hpp"
#include "model/stacks/call_tree.hpp"

namespace tracegold {

FlameGraph flame_around(const Profile& profile, size_t measure, const FrameSet& meant, std::optional<double> expected,
                        const FrameSet& base) {
  constexpr double kThinnest = 0.01;  // three pixels on a phone
  constexpr size_t kMostFrames = 1000;
  constexpr size_t kLevelsBelow = 3;
  const CallGraph& graph = *profile.document->calls;
  const std::vector<std::string>& names = profile.roles.stacks.names;
  double total = approximately(total_weight(graph, measure));
  if (!graph.calls.empty() || total <= 0) return {};
  const CallTree tree = tree_of_stacks(graph, {names, {measure}});
  std::vector<bool> meant_paths(tree.paths.size());
  std::vector<bool> base_paths(tree.paths.size());
  for (NodeIndex node = 0; node < graph.nodes.size(); ++node) {
    const FunctionIndex function = graph.nodes[node].function;
    if (names[function].empty()) continue;
    meant_paths[tree.path_of[node]] = meant[function];
    base_paths[tree.path_of[node]] = !base.empty() && base[function];
  }
  struct Pending {
    std::string_view name;
    size_t path;
    size_t level;
  };
  std::vector<Pending> pending;
  if (base.empty()) {
    pending.push_back({"", 0, 0});
  } else {
    total = 0;
    for (std::vector<size_t> above{0}; !above.empty();) {
      const size_t path = above.back();
      above.pop_back();
      for (const auto& [name, callee] : tree.paths[path].callees) {
        if (base_paths[callee]) {
          pending.push_back({name, callee, 1});
          total += approximately(tree.paths[callee].weights[0]);
        } else {
          above.push_back(callee);
        }
      }
    }
    if (total <= 0) return {};
  }
  FlameGraph picture;
  size_t deepest = 0;
  while (!pending.empty() && picture.frames.size() < kMostFrames) {
    const Pending at = pending.back();
    pending.pop_back();
    const CallTree::Path& path = tree.paths[at.path];
    if (at.level > 0) {
      const double share = approximately(path.weights[0]) / total;
      const bool is_meant = meant_paths[at.path];
      if (share < kThinnest && !is_meant) continue;
      picture.frames.push_back({abridge(at.name), at.level - 1, is_meant ? expected : std::nullopt, share, is_meant});
      if (is_meant) deepest = std::max(deepest, at.level);
    }
    // The last one is taken first.
    for (const auto& [name, callee] : path.callees) pending.push_back({name, callee, at.level + 1});
    std::reverse(pending.end() - std::ssize(path.callees), pending.end());
  }
  if (std::ranges::count(picture.frames, true, &FlameGraph::Frame::at_fault) != 1) {
    for (FlameGraph::Frame& frame : picture.frames) frame.expected.reset();
  }
  if (deepest > 0)
    std::erase_if(picture.frames,
                  [&](const FlameGraph::Frame& frame) { return frame.depth >= deepest + kLevelsBelow; });
  return picture;
}

}  // namespace tracegold
