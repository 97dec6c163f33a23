#include "golden/shape/labelled_stacks.hpp"

#include <fmt/format.h>

#include <map>
#include <optional>

#include "base/text/strings.hpp"
#include "model/stacks/frames.hpp"
#include "model/stacks/labels.hpp"

namespace tracegold {
namespace {

// The frame for samples with these labels, which is empty where no value is to be shown. Nothing for those left out.
std::optional<std::string> frame_for_labels(const std::vector<StackLabel>& labels,
                                            const std::vector<StackLabel>& wanted) {
  std::vector<std::string> shown;
  for (const StackLabel& label : wanted) {
    if (label.value == kAnyValue) {
      const std::string* value = value_of_label(labels, label.key);
      shown.push_back(value != nullptr ? fmt::format("{}: {}", label.key, *value) : "no " + label.key);
    } else if (!has_stack_label(labels, label)) {
      return std::nullopt;
    }
  }
  return shown.empty() ? "" : fmt::format("[{}]", join(shown, ", "));
}

class StackSorter {
 public:
  StackSorter(const CallGraph& graph, TreeRequest& request, const Limits& limits)
      : graph_(graph), request_(request), limits_(limits) {
    sorted_.measures.resize(graph.measures.size());
    FrameSet roots;
    for (const std::string& name : request.names) roots.push_back(!name.empty() && name == request.root);
    if (!request.root.empty()) inside_ = at_or_below(graph, roots);
  }

  template <class WeightOf>
  void add(NodeIndex node, const std::optional<std::string>& frame, const WeightOf& weight_of) {
    if (!frame || (!inside_.empty() && !inside_[node])) return;
    const auto [known, added] = frames_.try_emplace(*frame, request_.names.size());
    if (added) request_.names.push_back(*frame);
    const NodeIndex copy = copy_of(node, known->second);
    for (const size_t measure : request_.measures) sorted_.measures[measure].self[copy] += weight_of(measure);
  }

  CallGraph finish() { return std::move(sorted_); }

 private:
  [[nodiscard]] bool is_top(NodeIndex node) const {
    const NodeIndex parent = graph_.nodes[node].parent;
    return parent == CallGraph::kNoParent || (!inside_.empty() && !inside_[parent]);
  }

  NodeIndex add_node(FunctionIndex function, NodeIndex parent) {
    if (sorted_.nodes.size() >= limits_.events) refuse(limits_, &Limits::events, {});
    sorted_.nodes.push_back({function, parent});
    for (const size_t measure : request_.measures) sorted_.measures[measure].self.resize(sorted_.nodes.size());
    return static_cast<NodeIndex>(sorted_.nodes.size() - 1);
  }

  NodeIndex copy_of(NodeIndex node, FunctionIndex frame) {
    std::vector<NodeIndex> missing;  // from the node up
    NodeIndex copy = CallGraph::kNoParent;
    for (;; node = graph_.nodes[node].parent) {
      if (const auto known = copies_.find({frame, node}); known != copies_.end()) {
        copy = known->second;
        break;
      }
      missing.push_back(node);
      if (is_top(node)) break;
    }
    for (; !missing.empty(); missing.pop_back()) {
      const bool gets_frame = copy == CallGraph::kNoParent;
      if (gets_frame && inside_.empty()) copy = add_node(frame, copy);
      copy = add_node(graph_.nodes[missing.back()].function, copy);
      if (gets_frame && !inside_.empty()) copy = add_node(frame, copy);
      copies_[{frame, missing.back()}] = copy;
    }
    return copy;
  }

  const CallGraph& graph_;
  TreeRequest& request_;
  Limits limits_;
  std::vector<bool> inside_;  // the root, for each node; empty where there is no root
  CallGraph sorted_;
  std::map<std::string, FunctionIndex> frames_;
  std::map<std::pair<FunctionIndex, NodeIndex>, NodeIndex> copies_;
};

}  // namespace

CallGraph stacks_with_labels(const CallGraph& graph, const std::vector<StackLabel>& wanted, TreeRequest& request,
                             const Limits& limits) {
  StackSorter sorter(graph, request, limits);
  // Each node counts as having no labels, and each part is then moved from there to its own.
  const std::optional<std::string> unlabelled = frame_for_labels({}, wanted);
  for (NodeIndex node = 0; node < graph.nodes.size(); ++node)
    sorter.add(node, unlabelled, [&](size_t measure) { return graph.measures[measure].self[node]; });
  for (size_t i = 0; i < graph.parts.size(); ++i) {
    const CallGraph::Part& part = graph.parts[i];
    const auto weight = [&](size_t measure) { return graph.measures[measure].of_parts[i]; };
    sorter.add(part.node, unlabelled, [&](size_t measure) { return Weight{} - weight(measure); });
    sorter.add(part.node, frame_for_labels(graph.label_sets[part.labels], wanted), weight);
  }
  return sorter.finish();
}

}  // namespace tracegold
