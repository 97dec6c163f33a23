// number.precision: a stored share has fewer digits than the times in the same file let one recompute.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text/quoting.hpp"
#include "checks/rule.hpp"

namespace tracegold {
namespace {

// Seventeen decimals lose this much of a small value. Only a round trip of hard values can call that a fault.
constexpr double kSeventeenDecimals = 2e-17;
// What printf and iostreams write when nobody chose. Fewer digits in an unknown format were rounded on purpose.
constexpr int kDefaultDigits = 6;

// Where the total has to be added up here, each addition may cost this much of it: the last bit of a double.
constexpr double kNoisePerRow = 2e-16;
// Half a last digit, and a little for computing it in doubles.
constexpr double kHalfDigit = 0.5 * (1 + 1e-6);

std::optional<double> stated_total(const Profile& profile, const View& view, size_t basis) {
  if (view.total) return middle(view.total->value);
  if (!view.complete) return std::nullopt;
  double sum = 0;
  for (const size_t row : view.rows) sum += written(profile.roles.tables[view.table], row, basis);
  return sum;
}

int digits_written(const Cell& cell) {
  const int whole = std::fabs(cell.value()) >= 1 ? static_cast<int>(std::log10(std::fabs(cell.value()))) + 1 : 0;
  return whole - cell.last_place;
}

void check_view(const Profile& profile, const View& view, const Thresholds& thresholds, Verdict& verdict) {
  const DescribedTable& table = profile.roles.tables[view.table];
  const auto share = column_for(view, Role::share);
  const auto basis = share_basis(view);
  const auto total = share && basis ? stated_total(profile, view, *basis) : std::nullopt;
  if (!total || !(*total > 0)) return;
  const double noise =
      thresholds.precision_noise + (view.total ? 0 : kNoisePerRow * static_cast<double>(view.rows.size()));
  Instances lost;
  int most_digits = 0;
  int finest_place = 0;
  size_t shares = 0;
  for (const size_t row : view.rows) {
    const Cell& cell = table.rows[row].cells[*share];
    if (!cell.is_number || !table.rows[row].cells[*basis].is_number) continue;
    ++shares;
    const double recomputed = written(table, row, *basis) / *total / size_of(unit_of(table, row, *share));
    const double gap = std::fabs(cell.value() - recomputed);
    most_digits = std::max(most_digits, digits_written(cell));
    finest_place = std::min(finest_place, cell.last_place);
    if (gap <= noise * std::fabs(recomputed) + kSeventeenDecimals) continue;
    // If rounding the share does not explain the gap, the times are rounded too or the arithmetic is wrong.
    if (!(gap <= std::pow(10.0, cell.last_place) * kHalfDigit)) return;
    lost.add([&] {
      const Place place = place_of(table, row, *share);
      return Example{place, fmt::format("{} is {}, but the times give {}.", place.path, cell.text, recomputed)};
    });
  }
  count_looked_at(verdict, Rule::number_precision, shares);
  if (view.certainty != Certainty::known && most_digits < kDefaultDigits) return;
  lost.report(
      verdict.findings, Rule::number_precision, Severity::error,
      fmt::format("{} of {} lost digits: they are written with at most {} decimals.", lost.count(),
                  counted(shares, "stored share"), -finest_place),
      "A report that is loaded again can print another table. Write the shortest form that reads back, or %.17g.");
}

}  // namespace

void check_number_precision(const Profile& profile, const RuleContext& context, Verdict& verdict) {
  for (const View& view : profile.roles.views) {
    if (view.stored) check_view(profile, view, context.thresholds, verdict);
  }
}

}  // namespace tracegold
