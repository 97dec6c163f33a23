#include "input/formats/stacks/austin_header.hpp"

#include "base/text/strings.hpp"

namespace tracegold {

bool AustinHeader::stands_above_stacks(std::string_view start_of_file) {
  return start_of_file.starts_with("# austin: ") && !contains(start_of_file, "# mode: where");
}

void AustinHeader::read_comment(const LabelledLine& comment, CallGraph& graph) {
  if (comment.label == "mode") mode_ = comment.value;
  if (comment.label == "interval") interval_ = parse_weight(comment.value).value_or(Weight{});
  if (comment.label == "duration") graph.duration = parse_time(comment.value, Unit::us);
}

void AustinHeader::add_measures(CallGraphBuilder& builder) const {
  builder.graph().counts_samples = true;
  if (mode_ != "memory") builder.add_measure(mode_ == "cpu" ? "cpu" : "wall", {Unit::us, Counting::sampled, interval_});
  if (mode_ == "memory" || mode_ == "full") builder.add_measure("memory", {Unit::byte, Counting::sampled, {}, true});
}

bool AustinHeader::split_weights(std::string_view text, std::vector<std::string_view>& weights) const {
  weights.assign(1, text);
  if (mode_ != "full") return true;
  // The time, whether the thread was idle, and the bytes.
  const std::vector<std::string_view> parts = split(text, ',');
  weights = {parts.front(), parts.back()};
  return parts.size() == 3;
}

void AustinHeader::note_thread(std::string_view stack) {
  const std::string_view thread = stack.substr(0, stack.find(';', stack.find(';') + 1));
  if (!threads_.contains(thread)) threads_.emplace(thread);
}

void AustinHeader::finish(CallGraph& graph, const Place& end, Findings& faults) const {
  graph.threads.assign(threads_.begin(), threads_.end());
  if (graph.duration || !faults.empty()) return;
  faults.push_back(warning(Rule::trace_incomplete, end,
                           "The closing \"# duration\" is missing: the file is cut short, or the sampler was killed."));
}

}  // namespace tracegold
