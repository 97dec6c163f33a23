#include "input/formats/pprof/pprof_measures.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "base/text/strings.hpp"

namespace tracegold::format::pprof {
namespace {

Weight period_in(const Value& tree, Unit unit) {
  const auto number = parse_decimal(member(tree, "period").text);
  const auto period = number ? convert({*number, unit_of(member(tree, "period_type"))}, unit) : std::nullopt;
  return period ? parse_weight(to_string(*period)).value_or(Weight{}) : Weight{};
}

// Zero where the period is no size.
double bytes_of_period(const Value& tree) {
  const Unit unit = unit_of(member(tree, "period_type"));
  return dimension(unit) == Dimension::memory ? approximately(period_in(tree, unit)) * size_of(unit) : 0;
}

}  // namespace

Unit unit_of(const Value& type) {
  constexpr auto kSpellings = std::to_array<std::pair<std::string_view, Unit>>({{"byte", Unit::byte},
                                                                                {"kb", Unit::kilobyte},
                                                                                {"kbyte", Unit::kilobyte},
                                                                                {"kilobyte", Unit::kilobyte},
                                                                                {"mb", Unit::megabyte},
                                                                                {"mbyte", Unit::megabyte},
                                                                                {"megabyte", Unit::megabyte},
                                                                                {"gb", Unit::gigabyte},
                                                                                {"gbyte", Unit::gigabyte},
                                                                                {"gigabyte", Unit::gigabyte},
                                                                                {"hr", Unit::h}});
  const std::string_view written = member(type, "unit").text;
  const std::string name = lower_case(written);
  for (const auto& [spelling, unit] : kSpellings) {
    if (name == spelling || name == std::string(spelling) + "s") return unit;
  }
  for (const std::string& spelling : {std::string(written), name, name.size() > 2 ? name + "s" : name}) {
    if (const auto unit = parse_unit(spelling)) return *unit;
  }
  return Unit::none;
}

std::optional<double> heap_period(const Value& tree) {
  const double period = bytes_of_period(tree);
  return period > 1 ? std::optional(period) : std::nullopt;
}

double heap_samples(const CallGraph& graph, std::span<const std::uint64_t> values, size_t measure, double period) {
  const auto unit_at = [&](size_t at) { return graph.measures[at].kind.unit; };
  const auto is_size = [&](size_t at) { return at < values.size() && dimension(unit_at(at)) == Dimension::memory; };
  const auto value_at = [&](size_t at) { return std::abs(static_cast<double>(static_cast<std::int64_t>(values[at]))); };
  if (values[measure] == 0 || value_at(measure) >= approximately(kImpossibleWeight)) return 0;
  const size_t size = is_size(measure) ? measure : measure + 1;
  if (!is_size(size)) return 1;
  const double periods = value_at(size) * size_of(unit_at(size)) / period;
  const double objects = size > 0 && unit_at(size - 1) == Unit::none ? value_at(size - 1) : 0;
  const double samples = objects > 0 ? -objects * std::expm1(-periods / objects) : periods;
  return std::clamp(std::round(samples), 1.0, approximately(kImpossibleWeight));
}

// With a period of one byte, a heap profile has every allocation.
void describe_measures(const Value& tree, CallGraph& graph) {
  const Value& period_type = member(tree, "period_type");
  const double bytes = bytes_of_period(tree);
  for (CallGraph::Measure& measure : graph.measures) {
    MeasureKind& kind = measure.kind;
    if (bytes > 0) {
      kind.counting = bytes == 1 ? Counting::exact : Counting::sampled;
    } else if (graph.counts_samples || dimension(unit_of(period_type)) == Dimension::time) {
      kind.counting = Counting::sampled;
      if (measure.name == member(period_type, "type").text) kind.period = period_in(tree, kind.unit);
    }
  }
}

}  // namespace tracegold::format::pprof
