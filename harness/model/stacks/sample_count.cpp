#include "model/stacks/sample_count.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/text/quoting.hpp"
#include "base/text/strings.hpp"
#include "base/text/suggestion.hpp"

namespace tracegold {
namespace {

// Bare weights that add up to more are hardly a test's samples: uftrace writes nanoseconds, and perf cycles.
constexpr Weight kMostBareSamples = whole_weight(100'000);

struct Weights {
  Weight total;
  Weight divisor;  // the greatest that they have in common
  Weight smallest;
  double stacks = 0;
};

Weights survey(const std::deque<Weight>& self) {
  Weights weights;
  for (const Weight signed_weight : self) {
    const Weight weight = std::max(signed_weight, Weight{} - signed_weight);
    if (weight == Weight{}) continue;
    weights.total += weight;
    weights.smallest = weights.stacks++ == 0 ? weight : std::min(weights.smallest, weight);
    for (Int128 rest = weight.trillionths; rest != 0;) rest = std::exchange(weights.divisor.trillionths, rest) % rest;
  }
  return weights;
}

}  // namespace

SampleCount count_samples(const Profile& profile, size_t measure) {
  const CallGraph& graph = profile.document->calls.value();
  const MeasureKind& kind = profile.roles.stacks.measures[measure];
  if (kind.counting == Counting::exact || kind.counting == Counting::timed) return {kind.counting};
  // A case that declares another unit or period knows better what the weights stand for.
  const MeasureKind& as_read = graph.measures[measure].kind;
  const bool is_as_read = kind.period == as_read.period && kind.unit == as_read.unit;
  if (const std::optional<double>& samples = graph.measures[measure].samples; samples && is_as_read)
    return {.samples = *samples};
  if (graph.counts_samples && is_as_read) {
    double samples = 0;
    for (const CallGraph::Node& node : graph.nodes) samples += static_cast<double>(node.samples);
    return {.samples = samples};
  }
  const Weights weights = survey(graph.measures[measure].self);
  const auto in_steps_of = [&](Weight step) { return std::round(approximately(weights.total) / approximately(step)); };
  if (weights.stacks == 0) return {};
  if (kind.period > Weight{}) return {.samples = in_steps_of(kind.period)};
  const bool is_bare_count = kind.unit == Unit::none && weights.divisor.trillionths % whole_weight(1).trillionths == 0;
  if (is_bare_count && weights.total <= kMostBareSamples) return {.samples = approximately(weights.total)};
  // A period divides every weight, so it is no longer than their common divisor. That is a period, and not the clock's
  // resolution, where it is large or some stack weighs just that.
  const bool shows_period = is_bare_count ? weights.divisor >= kMostBareSamples
                                          : kind.counting == Counting::sampled && weights.divisor == weights.smallest;
  if (shows_period) return {.samples = in_steps_of(weights.divisor), .at_least = true};
  if (kind.counting == Counting::unknown || is_bare_count) return {Counting::timed};
  return {.samples = weights.stacks, .at_least = true};
}

std::string advice_on_samples(const SampleCount& count) {
  return count.at_least
             ? R"(The output does not say how many samples it has. If they are more, say what one weighs: give the output "roles": {"period": "10ms"} in its case, or a size such as "512KB".)"
             : "Let the workload run longer, or sample more often.";
}

std::optional<CallGraph::Measure> implied_samples(const CallGraph& graph) {
  if (!graph.counts_samples || std::ranges::count(graph.measures, kSamplesMeasure, &CallGraph::Measure::name) > 0)
    return std::nullopt;
  CallGraph::Measure measure{std::string(kSamplesMeasure), {.counting = Counting::sampled}};
  for (const CallGraph::Node& node : graph.nodes) measure.self.push_back(whole_weight(node.samples));
  for (const CallGraph::Part& part : graph.parts) measure.of_parts.push_back(whole_weight(part.samples));
  return measure;
}

void add_implied_measure(Profile& profile, std::string_view wanted) {
  auto measure = wanted == kSamplesMeasure ? implied_samples(profile.document->calls.value()) : std::nullopt;
  if (!measure) return;
  Document document = *profile.document;
  profile.roles.stacks.measures.push_back(measure->kind);
  document.calls.value().measures.push_back(std::move(*measure));
  profile.document = std::make_shared<const Document>(std::move(document));
}

size_t find_measure(const Profile& profile, std::string_view name, std::uint32_t line) {
  const CallGraph& graph = profile.document->calls.value();
  if (name.empty()) return graph.main_measure;
  std::vector<std::string> names;
  for (const CallGraph::Measure& measure : graph.measures) names.push_back(measure.name);
  if (const auto found = std::ranges::find(names, name); found != names.end())
    return static_cast<size_t>(found - names.begin());
  if (implied_samples(graph)) names.emplace_back(kSamplesMeasure);
  throw Stop(error_stated_at(line, Rule::case_selector,
                             fmt::format("The profile has no measure {}.{}\nIts measures: {}.", in_quotes(name),
                                         suggest(name, names), abridge(join(names, ", "), 300))));
}

}  // namespace tracegold
