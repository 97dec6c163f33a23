// Makes a CallGraph of stacks, for any format: it stores each function and each call path once, and notes odd weights.
#pragma once

#include <string>
#include <string_view>
#include <unordered_map>

#include "model/limits.hpp"
#include "model/stacks/call_graph.hpp"
#include "model/tree/hash.hpp"

namespace tracegold {

// Each is held for every node and call. Callgrind has about 25.
constexpr size_t kMostMeasures = 256;

// Whether the text is a number, be it an odd one such as "nan".
inline bool spells_weight(std::string_view text) { return parse_weight(text) || is_non_finite(text); }

// A line as a file writes it, for `function_for`. 0 for what is no line. `first` is the file's number for line 1.
std::uint32_t source_line_in(std::string_view number, int first = 1);

class CallGraphBuilder {
 public:
  explicit CallGraphBuilder(const Limits& limits) : limits_(limits) {}

  // Throws Stop where there would be too many.
  size_t add_measure(std::string name, MeasureKind kind = {});
  // `source_line` is where the frame stands in `file`, or 0.
  FunctionIndex function_for(std::string_view name, std::string_view file = "", std::uint32_t source_line = 0);
  // The node of `function` below `caller`, which may be CallGraph::kNoParent. Throws Stop past a limit.
  NodeIndex node_for(NodeIndex caller, FunctionIndex function, std::uint32_t line = 0);

  // All weights and samples that are added from now on have these labels: set_labels({{kThreadLabel, "main"}}).
  void set_labels(const std::vector<StackLabel>& labels);
  // States how many samples end in the node, whatever they weigh. They are then also the measure "samples".
  void add_samples(NodeIndex node, std::uint64_t count = 1);

  // Both add to the node's self weight. `place` is called only for an odd weight.
  template <class Locate>
  void add_weight(NodeIndex node, size_t measure, std::int64_t weight, const Locate& place) {
    if (!add_plain(node, measure, whole_weight(weight))) add_odd(node, measure, std::to_string(weight), place());
  }
  // False for text that is no number, which is then not added.
  template <class Locate>
  bool add_weight(NodeIndex node, size_t measure, std::string_view number, const Locate& place) {
    const auto weight = parse_weight(number);
    if (!weight && !is_non_finite(number)) return false;
    if (!weight || !add_plain(node, measure, *weight)) add_odd(node, measure, std::string(number), place());
    return true;
  }

  // For a weight that was worked out, and cannot be odd.
  void add(NodeIndex node, size_t measure, Weight weight);

  // For an odd number that is not a node's weight, such as a call's cost.
  void note_oddity(size_t measure, std::string text, Place place);
  // The weight that such a number stands for. Nothing where it is odd, which is then noted, or is no number.
  template <class Locate>
  std::optional<Weight> plain_weight(size_t measure, std::string_view number, const Locate& place) {
    const auto weight = parse_weight(number);
    if (weight && *weight >= Weight{} && *weight < kImpossibleWeight) return weight;
    if (spells_weight(number)) note_oddity(measure, std::string(number), place());
    return std::nullopt;
  }

  // For all that needs no building, such as the session's duration.
  CallGraph& graph() { return graph_; }
  CallGraph finish() { return std::move(graph_); }

 private:
  std::optional<size_t> part_for(NodeIndex node);
  bool add_plain(NodeIndex node, size_t measure, Weight weight);
  void add_odd(NodeIndex node, size_t measure, std::string text, Place place);

  Limits limits_;
  CallGraph graph_;
  std::unordered_map<Hash, FunctionIndex> functions_;
  std::unordered_map<std::uint64_t, NodeIndex> nodes_;  // by caller and function
  std::unordered_map<Hash, std::uint32_t> label_sets_;
  std::optional<std::uint32_t> labels_;              // the set that was given last
  std::unordered_map<std::uint64_t, size_t> parts_;  // by node and set of labels
  std::unordered_map<Hash, size_t> oddities_by_sort_;
};

}  // namespace tracegold
