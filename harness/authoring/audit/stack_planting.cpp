// Faults in a call graph: swapped weights, a lost caller and a wrong period.
#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "authoring/audit/planting.hpp"
#include "base/text/quoting.hpp"
#include "model/stacks/call_tree.hpp"
#include "model/stacks/frames.hpp"
#include "model/stacks/sample_count.hpp"
#include "model/tree/value.hpp"

namespace tracegold {
namespace {

constexpr int kPeriodFactor = 10;  // as between 100 and 1000 Hz
// Sampling hides a swap that moves less of the weight.
constexpr double kLeastSwapped = 0.3;

// The nodes that have one name under one chain of names.
struct NamedPath {
  std::string name;
  std::vector<NodeIndex> nodes;
  Weight self;
};

// Those below the root, heaviest first.
std::vector<NamedPath> named_paths(const Profile& profile, size_t measure, const std::string& root) {
  const CallGraph& graph = *profile.document->calls;
  const std::vector<std::string> names = steady_names(profile);
  FrameSet roots;
  for (const std::string& name : names) roots.push_back(!root.empty() && name == root);
  const std::vector<bool> outside = reached_without(graph, roots);
  const CallTree tree = tree_of_stacks(graph, {names});
  std::vector<NamedPath> paths(tree.paths.size());
  for (NodeIndex node = 0; node < graph.nodes.size(); ++node) {
    const size_t path = tree.path_of[node];
    if (paths[path].name.empty()) paths[path].name = names[graph.nodes[node].function];
    if (path == 0 || (!root.empty() && outside[node] && !roots[graph.nodes[node].function])) continue;
    paths[path].nodes.push_back(node);
    paths[path].self += graph.measures[measure].self[node];
  }
  std::erase_if(paths, [](const NamedPath& path) { return path.self <= Weight{}; });
  std::ranges::stable_sort(paths, std::greater<>(), &NamedPath::self);
  return paths;
}

std::function<Document()> changed(const Profile& profile, std::function<void(CallGraph&)> change) {
  return [&profile, change = std::move(change)] {
    Document document = *profile.document;
    change(*document.calls);
    return document;
  };
}

void swap_weights(CallGraph& graph, const NamedPath& first, const NamedPath& second) {
  const NodeIndex one = first.nodes[0];
  const NodeIndex other = second.nodes[0];
  const auto swap_by = [&](const auto& value_at) {
    for (const NamedPath* path : {&first, &second}) {
      for (size_t i = 1; i < path->nodes.size(); ++i)
        value_at(path->nodes[0]) += std::exchange(value_at(path->nodes[i]), {});
    }
    std::swap(value_at(one), value_at(other));
  };
  swap_by([&](NodeIndex node) -> std::uint64_t& { return graph.nodes[node].samples; });
  for (CallGraph::Measure& measure : graph.measures)
    swap_by([&](NodeIndex node) -> Weight& { return measure.self[node]; });
  std::vector<NodeIndex> moved_to(graph.nodes.size(), CallGraph::kNoParent);
  for (const NodeIndex node : first.nodes) moved_to[node] = other;
  for (const NodeIndex node : second.nodes) moved_to[node] = one;
  for (CallGraph::Part& part : graph.parts) {
    if (moved_to[part.node] != CallGraph::kNoParent) part.node = moved_to[part.node];
  }
  const auto into_one = std::ranges::find(graph.calls, one, &CallGraph::Call::callee);
  const auto into_other = std::ranges::find(graph.calls, other, &CallGraph::Call::callee);
  if (into_one != graph.calls.end() && into_other != graph.calls.end())
    std::swap(into_one->inclusive, into_other->inclusive);
}

Planting swapped_weights(const Profile& profile, size_t measure, const std::vector<NamedPath>& paths) {
  Planting planting{"swapped weights"};
  Weight total;
  for (const NamedPath& path : paths) total += path.self;
  const double least =
      count_samples(profile, measure).counting == Counting::exact ? 0 : kLeastSwapped * approximately(total);
  const auto lighter = std::ranges::find_if(
      paths, [&](const NamedPath& path) { return approximately(paths[0].self - path.self) > least; });
  if (lighter == paths.end()) {
    planting.advice = "no two call paths differ enough in weight. Give the workload a split such as 3:1";
    return planting;
  }
  planting.where =
      fmt::format("{} and {} have each other's weight", in_quotes(paths[0].name), in_quotes(lighter->name));
  planting.advice =
      fmt::format(R"({{"frame": {}, "share": "N%"}} to "expect", or {})", json_string(paths[0].name), kGoldenAdvice);
  planting.plant =
      changed(profile, [first = paths[0], second = *lighter](CallGraph& graph) { swap_weights(graph, first, second); });
  return planting;
}

Planting lost_caller(const Profile& profile, const std::vector<NamedPath>& paths, const std::string& root) {
  const CallGraph& graph = *profile.document->calls;
  const auto name_of = [&](NodeIndex node) -> const std::string& {
    return profile.roles.stacks.names[graph.nodes[node].function];
  };
  const auto caller_of = [&](NodeIndex node, const std::string& name) {
    for (const CallGraph::Call& call : graph.calls) {
      if (call.callee == node && name_of(call.caller) != name) return call.caller;
    }
    while (node != CallGraph::kNoParent && (name_of(node).empty() || name_of(node) == name))
      node = graph.nodes[node].parent;
    return node;
  };
  for (const NamedPath& path : paths) {
    const NodeIndex caller = caller_of(path.nodes[0], path.name);
    if (caller == CallGraph::kNoParent || path.name == root) continue;
    std::vector<std::pair<NodeIndex, NodeIndex>> parents;
    for (const NodeIndex node : path.nodes) {
      if (name_of(node) != path.name) continue;
      if (const NodeIndex lost = caller_of(node, path.name); lost != CallGraph::kNoParent)
        parents.emplace_back(node, graph.nodes[lost].parent);
    }
    return {"a lost caller", fmt::format("{} is missing above {}", in_quotes(name_of(caller)), in_quotes(path.name)),
            fmt::format(R"({{"frame": {}, "inside": {}}} to "expect", or {})", json_string(path.name),
                        json_string(name_of(caller)), kGoldenAdvice),
            changed(profile, [parents, caller](CallGraph& planted) {
              for (const auto& [node, parent] : parents) planted.nodes[node].parent = parent;
              std::erase_if(planted.calls, [&](const CallGraph::Call& call) {
                return call.caller == caller && call.callee == parents[0].first;
              });
            })};
  }
  return {.fault = "a lost caller", .advice = "no function has a caller"};
}

Planting wrong_period(const Profile& profile, size_t measure) {
  const std::string& name = profile.document->calls->measures[measure].name;
  const bool is_count = profile.roles.stacks.measures[measure].unit == Unit::none;
  return {"a wrong period", fmt::format("every weight of {} is {} times as large", in_quotes(name), kPeriodFactor),
          fmt::format(R"({{"total": {}, "min": ..., "max": {}}} to "expect")", json_string(name),
                      is_count ? "..." : R"("run")"),
          changed(profile, [measure, is_count](CallGraph& graph) {
            CallGraph::Measure& wrong = graph.measures[measure];
            for (Weight& weight : wrong.self) weight.trillionths *= kPeriodFactor;
            for (Weight& weight : wrong.of_parts) weight.trillionths *= kPeriodFactor;
            if (is_count) wrong.samples.reset();
            for (CallGraph::Call& call : graph.calls) call.inclusive[measure].trillionths *= kPeriodFactor;
            wrong.total.reset();
            if (!is_count) wrong.kind.period.trillionths *= kPeriodFactor;
            for (CallGraph::Node& node : graph.nodes) node.samples *= is_count ? kPeriodFactor : 1;
          })};
}

}  // namespace

std::vector<Planting> plant_in_stacks(const Profile& profile, const std::string& measure_name,
                                      const std::string& root) {
  // Implied samples move with the weights that are swapped.
  const bool is_implied = measure_name == kSamplesMeasure && implied_samples(profile.document->calls.value());
  const size_t measure = find_measure(profile, is_implied ? "" : measure_name, 0);
  const std::vector<NamedPath> paths = named_paths(profile, measure, root);
  if (paths.empty()) return {};
  std::vector<Planting> plantings{swapped_weights(profile, measure, paths), lost_caller(profile, paths, root)};
  if (count_samples(profile, measure).counting != Counting::exact) plantings.push_back(wrong_period(profile, measure));
  return plantings;
}

}  // namespace tracegold
