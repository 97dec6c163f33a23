#include "checks/expect/flame_picture.hpp"

#include <algorithm>
#include <map>

#include "base/text/quoting.hpp"

namespace tracegold {
namespace {

// Nodes that have the same names on their paths, as one.
struct NamedPath {
  std::map<std::string_view, size_t> callees;
  double share = 0;
  bool meant = false;
};

std::vector<NamedPath> named_paths(const Profile& profile, size_t measure, const FrameSet& meant) {
  const CallGraph& graph = *profile.document->calls;
  const std::vector<Weight> weights = subtree_weights(graph, measure);
  const double total = approximately(total_weight(graph, measure));
  std::vector<NamedPath> paths(1);
  if (!graph.calls.empty() || total <= 0) return paths;
  std::vector<size_t> path_of(graph.nodes.size());
  for (NodeIndex node = 0; node < graph.nodes.size(); ++node) {
    const CallGraph::Node& at = graph.nodes[node];
    const std::string& name = profile.roles.stacks.names[at.function];
    path_of[node] = at.parent == CallGraph::kNoParent ? 0 : path_of[at.parent];
    if (name.empty()) continue;
    path_of[node] = paths[path_of[node]].callees.try_emplace(name, paths.size()).first->second;
    if (path_of[node] == paths.size()) paths.emplace_back();
    paths[path_of[node]].share += approximately(weights[node]) / total;
    paths[path_of[node]].meant = meant[at.function];
  }
  return paths;
}

}  // namespace

FlameGraph flame_around(const Profile& profile, size_t measure, const FrameSet& meant, std::optional<double> expected) {
  constexpr double kThinnest = 0.01;  // three pixels on a phone
  constexpr size_t kMostFrames = 1000;
  constexpr size_t kLevelsBelow = 3;
  const std::vector<NamedPath> paths = named_paths(profile, measure, meant);
  if (std::ranges::count(paths, true, &NamedPath::meant) != 1) expected.reset();
  struct Pending {
    std::string_view name;
    size_t path;
    size_t level;
  };
  FlameGraph picture;
  size_t deepest = 0;
  for (std::vector<Pending> pending{{"", 0, 0}}; !pending.empty() && picture.frames.size() < kMostFrames;) {
    const Pending at = pending.back();
    pending.pop_back();
    const NamedPath& path = paths[at.path];
    if (at.level > 0) {
      if (path.share < kThinnest && !path.meant) continue;
      picture.frames.push_back(
          {abridge(at.name), at.level - 1, path.meant ? expected : std::nullopt, path.share, path.meant});
      if (path.meant) deepest = std::max(deepest, at.level);
    }
    // The last one is taken first.
    for (const auto& [name, callee] : path.callees) pending.push_back({name, callee, at.level + 1});
    std::reverse(pending.end() - std::ssize(path.callees), pending.end());
  }
  if (deepest > 0)
    std::erase_if(picture.frames,
                  [&](const FlameGraph::Frame& frame) { return frame.depth >= deepest + kLevelsBelow; });
  return picture;
}

}  // namespace tracegold
