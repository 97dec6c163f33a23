#include "input/builders/call_graph_builder.hpp"

#include <fmt/format.h>

#include <charconv>

namespace tracegold {
namespace {

bool is_plain_negative(const std::optional<Weight>& weight) {
  return weight && *weight < Weight{} && *weight > Weight{} - kImpossibleWeight;
}

}  // namespace

std::uint32_t source_line_in(std::string_view number, int first) {
  std::int32_t line = 0;
  const bool is_line = std::from_chars(number.data(), number.data() + number.size(), line).ec == std::errc{};
  return is_line && line >= first ? static_cast<std::uint32_t>(line - first) + 1 : 0;
}

size_t CallGraphBuilder::add_measure(std::string name, MeasureKind kind) {
  if (graph_.measures.size() == kMostMeasures)
    throw Stop(Rule::input_unsupported, {}, fmt::format("At most {} measures of a profile are read.", kMostMeasures));
  graph_.measures.push_back({std::move(name), kind, std::deque<Weight>(graph_.nodes.size())});
  graph_.measures.back().of_parts.resize(graph_.parts.size());
  return graph_.measures.size() - 1;
}

FunctionIndex CallGraphBuilder::function_for(std::string_view name, std::string_view file, std::uint32_t source_line) {
  const auto [entry, added] =
      functions_.try_emplace(combine(combine(hash_of(name), hash_of(file)), source_line), functions_.size());
  if (added) graph_.functions.push_back({std::string(name), std::string(file), source_line});
  return entry->second;
}

NodeIndex CallGraphBuilder::node_for(NodeIndex caller, FunctionIndex function, std::uint32_t line) {
  // A new stack's nodes follow one another, so the first callee is often next to its caller, and needs no entry.
  const auto added = static_cast<NodeIndex>(graph_.nodes.size());
  const NodeIndex beside = caller + 1;
  if (beside < added && graph_.nodes[beside].parent == caller && graph_.nodes[beside].function == function)
    return beside;
  if (beside != added) {
    const auto [entry, is_new] = nodes_.try_emplace(std::uint64_t{caller} << 32 | function, added);
    if (!is_new) return entry->second;
  }
  if (added >= limits_.events) refuse(limits_, &Limits::events, {"", line});
  graph_.nodes.push_back({function, caller, line});
  for (CallGraph::Measure& measure : graph_.measures) measure.self.emplace_back();
  return added;
}

void CallGraphBuilder::set_labels(const std::vector<StackLabel>& labels) {
  labels_.reset();
  if (labels.empty()) return;
  Hash hash = 0;
  for (const StackLabel& label : labels) hash = combine(combine(hash, hash_of(label.key)), hash_of(label.value));
  const auto [entry, added] = label_sets_.try_emplace(hash, label_sets_.size());
  if (added) graph_.label_sets.push_back(labels);
  labels_ = entry->second;
}

void CallGraphBuilder::add_samples(NodeIndex node, std::uint64_t count) {
  graph_.counts_samples = true;
  graph_.nodes[node].samples += count;
  if (const auto part = part_for(node)) graph_.parts[*part].samples += count;
}

std::optional<size_t> CallGraphBuilder::part_for(NodeIndex node) {
  if (!labels_) return std::nullopt;
  const auto [entry, added] = parts_.try_emplace(std::uint64_t{node} << 32 | *labels_, parts_.size());
  if (!added) return entry->second;
  if (parts_.size() > limits_.events) refuse(limits_, &Limits::events, {});
  graph_.parts.push_back({node, *labels_});
  for (CallGraph::Measure& measure : graph_.measures) measure.of_parts.emplace_back();
  return entry->second;
}

void CallGraphBuilder::add(NodeIndex node, size_t measure, Weight weight) {
  graph_.measures[measure].self[node] += weight;
  if (const auto part = part_for(node)) graph_.measures[measure].of_parts[*part] += weight;
}

bool CallGraphBuilder::add_plain(NodeIndex node, size_t measure, Weight weight) {
  if (weight < Weight{} || weight >= kImpossibleWeight) return false;
  add(node, measure, weight);
  return true;
}

void CallGraphBuilder::add_odd(NodeIndex node, size_t measure, std::string text, Place place) {
  const auto weight = parse_weight(text);
  if (is_plain_negative(weight)) add(node, measure, *weight);
  note_oddity(measure, std::move(text), std::move(place));
}

void CallGraphBuilder::note_oddity(size_t measure, std::string text, Place place) {
  const auto weight = parse_weight(text);
  // The negative weights of a difference must not crowd out a sentinel.
  constexpr size_t kMostOfOneSort = 1000;
  const Hash sort = combine(measure, (is_plain_negative(weight) ? 1 : 0) + (weight ? 2 : 0));
  if (++oddities_by_sort_[sort] <= kMostOfOneSort)
    graph_.measures[measure].oddities.push_back({std::move(text), std::move(place)});
}

}  // namespace tracegold
