#include "input/formats/stacks/listed_samples.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace tracegold {

void ListedSamples::add(Weight weight) {
  if (entries_++ == 0) first_ = weight;
  const bool is_usable = weight > Weight{} && weight < kImpossibleWeight;
  are_alike_ = are_alike_ && is_usable && weight == first_;
  if (!is_usable) return;
  smallest_ = sum_ == Weight{} ? weight : std::min(smallest_, weight);
  sum_ += weight;
  for (Int128 rest = weight.trillionths; rest != 0;) rest = std::exchange(divisor_.trillionths, rest) % rest;
}

void ListedSamples::describe(CallGraph& graph, size_t measure) const {
  CallGraph::Measure& described = graph.measures[measure];
  const bool is_only_measure = graph.measures.size() == 1;
  graph.counts_samples = false;
  if (sum_ == Weight{}) return;
  if (are_alike_ && is_only_measure) {
    graph.counts_samples = true;
    described.kind.period = first_;
    return;
  }
  // Bare weights are counts by themselves, and a list that has each stack once holds sums.
  const auto stacks = std::ranges::count_if(graph.nodes, [](const CallGraph::Node& node) { return node.samples > 0; });
  if (described.kind.unit == Unit::none || std::cmp_less_equal(entries_, stacks)) return;
  if (divisor_ == smallest_ && dimension(described.kind.unit) == Dimension::time) {
    // Whole periods: the writer has joined neighbours that have the same stack.
    described.samples = std::round(approximately(sum_) / approximately(smallest_));
  } else {
    described.samples = static_cast<double>(entries_);
    graph.counts_samples = is_only_measure;
  }
}

}  // namespace tracegold
