// Expectations on the weight of a function or of the whole profile: its amount, and bounds on it.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/numbers/sampling.hpp"
#include "base/numbers/unit_slip.hpp"
#include "base/text/quoting.hpp"
#include "checks/expect/frame_check.hpp"
#include "checks/role_advice.hpp"

namespace tracegold {
namespace {

// A bound that the case states, in the measure's own unit.
struct WeightBound {
  Weight weight;
  bool is_run = false;
  std::string rate;  // "750 ms a second for 2 s, so ", where it is worked out from that
};

// A bare number is in the measure's own unit.
// For weights that are bare numbers, and a bound that is a time or a size.
std::string advice_on_weight_unit(const FrameCheck& check, Dimension wanted) {
  if (check.step() || (wanted != Dimension::time && wanted != Dimension::memory)) return "";
  const bool is_time = wanted == Dimension::time;
  const std::string measure =
      check.measure == check.graph.main_measure
          ? ""
          : fmt::format(R"("measure": {}, )", json_string(check.graph.measures[check.measure].name));
  return fmt::format(
      "\nIf the weights are in {}, {}.\nIf they count samples, say there what one weighs, as in \"period\": \"{}\".",
      is_time ? "ms" : "bytes", advise_roles(fmt::format(R"({}"weight_unit": "{}")", measure, is_time ? "ms" : "B")),
      is_time ? "10ms" : "512KB");
}

Weight weight_of(const FrameCheck& check, const Bound& bound, const RuleContext& context) {
  const Amount amount = bound.is_run
                            ? Amount{parse_decimal(spell_in(elapsed(context.run.value()), Unit::s)).value(), Unit::s}
                            : bound.amount;
  if (amount.unit == Unit::none) return parse_weight(to_string(amount.number)).value();
  const auto one = check.step();
  if (!one || dimension(one->unit) != dimension(amount.unit)) {
    check.refuse(fmt::format("The unit of the bound does not fit the measure {}. Give a bare number.{}",
                             in_quotes(check.graph.measures[check.measure].name),
                             advice_on_weight_unit(check, dimension(amount.unit))));
  }
  const auto exactly = check.kind.unit != Unit::none ? convert(amount, check.kind.unit) : std::nullopt;
  return parse_weight(exactly ? to_string(*exactly)
                              : fmt::format("{}", to_double(in_base_unit(amount)) / to_double(in_base_unit(*one))))
      .value_or(kImpossibleWeight);
}

double seconds_of_session(const FrameCheck& check, const RuleContext& context) {
  if (check.graph.duration && *check.graph.duration > Time{}) return in_seconds(*check.graph.duration);
  if (!context.run)
    check.refuse("A weight per second needs a length of time, but the profile states none and no run was measured.");
  return in_seconds(elapsed(*context.run));
}

WeightBound stated_bound(const FrameCheck& check, const WeightLimit& limit, const RuleContext& context) {
  const Weight weight = weight_of(check, limit, context);
  if (!limit.per_second) return {weight, limit.is_run};
  const double seconds = seconds_of_session(check, context);
  return {.weight = parse_weight(fmt::format("{:.6g}", approximately(weight) * seconds)).value_or(kImpossibleWeight),
          .rate = fmt::format("{} a second for {}, so ", check.spell_weight(weight), spell_seconds(seconds))};
}

void fail_bound(FrameCheck& check, std::string_view relation, const WeightBound& bound, Interval fitting) {
  const std::string limit = (bound.is_run ? "the whole run, " : bound.rate) + check.spell_weight(bound.weight);
  const double seen = approximately(check.weight);
  check.fail(Rule::expect_bounds,
             fmt::format("{} of {} should be {}{}, but is {}.{}{}", in_quotes(check.graph.measures[check.measure].name),
                         check.name, relation, limit, check.spell_weight(check.weight),
                         unit_slip_hint({seen, seen}, fitting), check.hint_at(check.wanted)),
             std::string(relation) + limit, check.spell_weight(check.weight));
}

void check_weight_bound(FrameCheck& check, const WeightBound& bound, bool is_minimum) {
  const Weight limit = bound.weight;
  if (is_minimum ? check.weight >= limit : check.weight <= limit) return;
  // A sampler that ticks at random, as py-spy does, may by chance have more samples than the run has periods.
  if (bound.is_run && check.is_sampled() && !count_differs(check.samples_in(check.weight), check.samples_in(limit)))
    return;
  constexpr double kNear = 10;  // only the part of an open range that is next to the bound speaks for a unit slip
  const double edge = approximately(limit);
  fail_bound(check, is_minimum ? "at least " : "at most ", bound,
             is_minimum ? Interval{edge, edge * kNear} : Interval{edge / kNear, edge});
}

void check_weight_amount(FrameCheck& check, const WeightBound& bound) {
  const Weight wanted = bound.weight;
  const double expected = approximately(wanted);
  const double seen = approximately(check.weight);
  bool holds = check.weight == wanted;
  // A rate moves with the machine's load, even where the weights are counted.
  const bool is_exact = check.count.counting == Counting::exact && bound.rate.empty();
  if (!is_exact && expected > 0) {
    const double samples = check.samples_in(wanted);
    const auto resolves_margin = [&](double n) { return count_differs(n * (1 + *check.wanted.margin), n); };
    const double needed = check.wanted.margin ? static_cast<double>(samples_needed(resolves_margin)) : kFewestSamples;
    const double judged = std::min(samples, kMostSamples);
    holds = !count_differs(judged * seen / expected, judged);
    if (holds && !check.has_enough(samples, needed, "the weight of " + check.name)) return;
  }
  if (check.wanted.margin) holds = std::abs(seen - expected) <= *check.wanted.margin * expected;
  if (!holds) fail_bound(check, is_exact && !check.wanted.margin ? "" : "about ", bound, {expected / 2, expected * 2});
}

}  // namespace

void check_frame_weights(FrameCheck& check, const RuleContext& context) {
  const auto stated = [&](const WeightLimit& limit) { return stated_bound(check, limit, context); };
  const auto applies = [&](const std::optional<WeightLimit>& bound) {
    return bound && (context.run || !bound->is_run);
  };
  if (applies(check.wanted.weight)) check_weight_amount(check, stated(*check.wanted.weight));
  if (applies(check.wanted.min)) check_weight_bound(check, stated(*check.wanted.min), true);
  if (applies(check.wanted.max)) check_weight_bound(check, stated(*check.wanted.max), false);
}

}  // namespace tracegold
