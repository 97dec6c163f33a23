#include "checks/stack/stack_weights.hpp"

#include <fmt/format.h>

#include "base/text/quoting.hpp"
#include "base/text/strings.hpp"
#include "model/stacks/frames.hpp"

namespace tracegold {

size_t for_each_stated_weight(const Profile& profile, const std::function<void(const StatedWeight&)>& visit) {
  if (!profile.document->calls) return 0;
  const CallGraph& graph = *profile.document->calls;
  size_t numbers = 0;
  for (size_t i = 0; i < graph.measures.size(); ++i) {
    const CallGraph::Measure& measure = graph.measures[i];
    const auto visit_as = [&](const CallGraph::Written& written, std::string_view what) {
      const std::string label =
          graph.measures.size() > 1 ? fmt::format("{} of {}", what, in_quotes(measure.name)) : std::string(what);
      visit({written, profile.roles.stacks.measures[i], written.place.path.empty() ? label : written.place.path});
    };
    for (const CallGraph::Written& oddity : measure.oddities) visit_as(oddity, "A weight");
    if (measure.total) visit_as(*measure.total, "The total");
    numbers += measure.self.size() + (measure.total ? 1 : 0);
  }
  return numbers;
}

bool is_unusable_weight(std::string_view text) {
  const auto weight = parse_weight(text);
  return !weight || *weight >= kImpossibleWeight || *weight <= Weight{} - kImpossibleWeight;
}

std::optional<Time> stated_duration(const Profile& profile) {
  return profile.document->calls && !profile.trace ? profile.document->calls->duration : std::nullopt;
}

std::string spell_stack(const Profile& profile, NodeIndex node) {
  return in_quotes(join(stack_down_to(profile, node), ";"));
}

std::string spell_weight(Weight weight, const MeasureKind& kind) {
  return kind.unit == Unit::none ? to_string(weight) : fmt::format("{} {}", to_string(weight), symbol(kind.unit));
}

}  // namespace tracegold
