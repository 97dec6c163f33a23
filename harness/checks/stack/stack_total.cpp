// stack.total: a total that the file states is not what its stacks add up to.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/numbers/unit_slip.hpp"
#include "base/text/quoting.hpp"
#include "checks/rule.hpp"
#include "checks/stack/stack_weights.hpp"
#include "model/stacks/frames.hpp"

namespace tracegold {
namespace {

// A total in another unit may be rounded too.
constexpr double kSlipSlack = 0.01;

// A whole count is exact. Anything else stands for half its last digit either way.
double rounding_of(const Decimal& total, const MeasureKind& kind) {
  if (total.plain_integer && dimension(kind.unit) != Dimension::time) return 0;
  return std::pow(10.0, total.last_place) / 2 + std::fabs(to_double(total)) * kDoubleNoise;
}

}  // namespace

void check_stack_total(const Profile& profile, const RuleContext& context, Verdict& verdict) {
  if (!profile.document->calls) return;
  const CallGraph& graph = *profile.document->calls;
  Instances wrong;
  for (size_t i = 0; i < graph.measures.size(); ++i) {
    const CallGraph::Measure& measure = graph.measures[i];
    const MeasureKind& kind = profile.roles.stacks.measures[i];
    if (!measure.total || is_unusable_weight(measure.total->text) ||
        std::ranges::any_of(measure.oddities, is_unusable_weight, &CallGraph::Written::text))
      continue;
    count_looked_at(verdict, Rule::stack_total, 1);
    const Weight stated = parse_weight(measure.total->text).value();
    const Weight sum = total_weight(graph, i);
    const double slack = rounding_of(parse_decimal(measure.total->text).value(), kind) +
                         std::fabs(approximately(stated)) * context.thresholds.arithmetic_slack;
    if (std::fabs(approximately(stated - sum)) <= slack) continue;
    wrong.add([&] {
      return Example{
          measure.total->place,
          fmt::format(
              "{} is stated as {} but adds up to {}, which is {} {}.{}", in_quotes(measure.name),
              spell_weight(stated, kind), spell_weight(sum, kind),
              spell_weight(std::max(stated - sum, sum - stated), kind), sum < stated ? "less" : "more",
              unit_slip_hint(exactly(approximately(stated)), widened(exactly(approximately(sum)), kSlipSlack)))};
    });
  }
  wrong.report(verdict.findings, Rule::stack_total, Severity::error,
               fmt::format("The weights do not add up to {}.", counted(wrong.count(), "stated total")),
               "Look for a stack that is lost or written twice, or a total from a counter of its own.");
}

}  // namespace tracegold
