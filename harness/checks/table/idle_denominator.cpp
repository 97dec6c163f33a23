// idle.denominator: the idle row is gone, but shares still divide by a total that holds its time.
#include <fmt/format.h>

#include <algorithm>

#include "base/text/quoting.hpp"
#include "checks/table/idle_shares.hpp"

namespace tracegold {
namespace {

Finding report(const Profile& profile, const View& view, double idle_share, Severity severity, std::string_view proof) {
  const auto share = column_for(view, Role::share);
  const Place place = share || !view.total
                          ? place_of(profile.roles.tables[view.table], view.rows.front(), share.value_or(0))
                          : view.total->place;
  Finding finding =
      error(Rule::idle_denominator, place,
            fmt::format("Idle time is {}still in the total{}, though it has no row.\n{}\n"
                        "Every share is {:.3g} % too small. Divide by the time of the operations alone.",
                        severity == Severity::warning ? "probably " : "", in_view(view), proof, idle_share * 100));
  finding.severity = severity;
  finding.file = profile.file;
  finding.picture = chart_without_idle(profile, view, idle_share);
  return finding;
}

// How much of the total the rows account for.
std::optional<Interval> accounted_share(const Profile& profile, const View& view) {
  if (const auto share = column_for(view, Role::share)) return column_sum(profile, view, *share);
  const auto basis = share_basis(view);
  if (!basis || !view.total || view.total->value.low <= 0) return std::nullopt;
  return column_sum(profile, view, *basis) / view.total->value;
}

std::optional<Finding> check_alone(const Profile& profile, const View& view, const Thresholds& thresholds) {
  const auto accounted = accounted_share(profile, view);
  // Any division by zero gives zero, so operations that took no time have shares that add up to nothing.
  if (!accounted || middle(*accounted) <= 0 || !below(widened(*accounted, thresholds.arithmetic_slack), exactly(1)))
    return std::nullopt;
  const double rest = 1 - middle(*accounted);
  if (view.complete) {
    return report(profile, view, rest, Severity::error,
                  fmt::format("The list is complete, yet its {} add up to {:.6g} %.", counted(view.rows.size(), "row"),
                              100 - rest * 100));
  }
  // A long tail of small operations gives the same numbers, so a list that is cut off allows only a suspicion.
  const auto last = reading(profile, view, view.rows.back(), Role::share);
  if (view.certainty != Certainty::known || !last || !(rest / last->high > thresholds.hidden_rows)) return std::nullopt;
  return report(
      profile, view, rest, Severity::warning,
      fmt::format("The rows add up to {:.6g} %, and it would take {:.0f} more like the last to fill the rest.\n"
                  "A view of the same run that has idle time would prove it (--same-run).",
                  100 - rest * 100, rest / last->high));
}

// Where a view has shares but no times, another view of the same operations lends them.
std::optional<Interval> borrowed_denominator(const Profile& profile, const View& view, const Profile& source,
                                             const View& lender) {
  const auto basis = share_basis(lender);
  const auto share = reading(profile, view, view.rows.front(), Role::share);
  const auto same = std::ranges::find_if(lender.rows, [&](size_t row) {
    return row_name(source, lender, row) == row_name(profile, view, view.rows.front());
  });
  if (!basis || !share || share->low <= 0 || lender.key.empty() || same == lender.rows.end()) return std::nullopt;
  const auto time = reading(source.roles.tables[lender.table], *same, *basis);
  return time ? std::optional(*time / *share) : std::nullopt;
}

}  // namespace

std::optional<Finding> find_idle_in_denominator(const Profile& profile, const View& view, const Profile& source,
                                                const View& with_idle) {
  if (view.rows.empty() || find_pseudo_op(profile, view)) return std::nullopt;
  const auto idle_row = find_pseudo_op(source, with_idle);
  const auto basis = share_basis(with_idle);
  const auto idle = idle_row && basis ? reading(source.roles.tables[with_idle.table], *idle_row, *basis) : std::nullopt;
  const auto whole = denominator(source, with_idle);
  const auto used =
      share_basis(view) ? denominator(profile, view) : borrowed_denominator(profile, view, source, with_idle);
  if (!idle || !whole || !used || !overlap(*used, *whole) || !below(*whole, *used + *idle)) return std::nullopt;
  return report(
      profile, view, middle(*idle) / middle(*whole), Severity::error,
      fmt::format("The total is {}, the same as{}{}, of which {} are idle.", spell_seconds(middle(*used)),
                  in_view(with_idle), &source == &profile ? "" : " of " + source.file, spell_seconds(middle(*idle))));
}

void check_idle_denominator(const Profile& profile, const RuleContext& context, Verdict& verdict) {
  for (const View& view : profile.roles.views) {
    if (view.idle != Idle::excluded || view.rows.empty() || find_pseudo_op(profile, view)) continue;
    if ((view.certainty == Certainty::known || view.complete) && accounted_share(profile, view))
      count_looked_at(verdict, Rule::idle_denominator, 1);
    std::optional<Finding> finding;
    for (size_t i = 0; !view.subject_with_idle.empty() && !finding && i < profile.roles.views.size(); ++i) {
      if (profile.roles.views[i].subject == view.subject_with_idle)
        finding = find_idle_in_denominator(profile, view, profile, profile.roles.views[i]);
    }
    if (!finding) finding = check_alone(profile, view, context.thresholds);
    if (finding) verdict.findings.push_back(std::move(*finding));
  }
}

}  // namespace tracegold
