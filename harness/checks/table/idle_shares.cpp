#include "checks/table/idle_shares.hpp"

#include <algorithm>

#include "base/text/quoting.hpp"

namespace tracegold {
namespace {

// What the shares divide by, taking the printed numbers at their word. The largest share has lost least to rounding.
double total_as_printed(const Profile& profile, const View& view) {
  if (view.total) return middle(view.total->value);
  const auto basis = share_basis(view);
  double largest = 0;
  double total = 0;
  for (const size_t row : view.rows) {
    const auto share = reading(profile, view, row, Role::share);
    const auto time = basis ? reading(profile.roles.tables[view.table], row, *basis) : std::nullopt;
    if (!share || !time || middle(*share) <= largest) continue;
    largest = middle(*share);
    total = middle(*time) / largest;
  }
  return total;
}

}  // namespace

std::optional<size_t> find_pseudo_op(const Profile& profile, const View& view) {
  const auto found = std::ranges::find_if(view.rows, [&](size_t row) { return is_pseudo_op(profile, view, row); });
  if (found == view.rows.end()) return std::nullopt;
  return *found;
}

std::optional<double> share_of_row(const Profile& profile, const View& view, size_t row) {
  if (const auto share = reading(profile, view, row, Role::share)) return middle(*share);
  const auto basis = share_basis(view);
  const auto time = basis ? reading(profile.roles.tables[view.table], row, *basis) : std::nullopt;
  if (!time) return std::nullopt;
  const double total = middle(view.total ? view.total->value : column_sum(profile, view, *basis));
  return total > 0 ? std::optional(middle(*time) / total) : std::nullopt;
}

bool is_in_total(const Profile& profile, const View& view, size_t row, const Thresholds& thresholds) {
  // Rows that are cut off can only add to the shares, so more than the whole is proof even in such a list.
  if (const auto share = column_for(view, Role::share)) {
    const Interval all = widened(column_sum(profile, view, *share), view.slack + thresholds.arithmetic_slack);
    if (below(exactly(1), all)) return false;
  }
  double others = 0;
  for (const size_t other : view.rows) others += other == row ? 0 : share_of_row(profile, view, other).value_or(0);
  // In a whole list, the others add up to 1 - own where it is in the total, and to 1 where it is not. Rounding blurs
  // both, so take the nearer.
  return others <= 1 - share_of_row(profile, view, row).value_or(0) / 2;
}

ShareChart chart_without_idle(const Profile& profile, const View& view, double idle_share) {
  constexpr size_t kMostBars = 200;
  const auto basis = share_basis(view);
  const auto time_of = [&](size_t row) {
    return basis ? reading(profile.roles.tables[view.table], row, *basis) : std::nullopt;
  };
  Interval listed;
  for (const size_t row : view.rows) {
    if (const auto time = time_of(row); time && !is_pseudo_op(profile, view, row)) listed = listed + *time;
  }
  double busy = middle(listed);
  // A list that is cut off does not have all the operations' time. A total that rounded shares imply is less exact.
  if (const auto total = denominator(profile, view); total && !view.complete) {
    const Interval implied = *total * exactly(1 - idle_share);
    if (below(listed, implied)) busy = total_as_printed(profile, view) * (1 - idle_share);
  }

  ShareChart chart;
  for (const size_t row : view.rows) {
    if (chart.bars.size() >= kMostBars && !is_pseudo_op(profile, view, row)) {
      ++chart.left_out;
      continue;
    }
    const double share = share_of_row(profile, view, row).value_or(0);
    const auto time = time_of(row);
    const double right = time && busy > 0 ? middle(*time) / busy : share / (1 - idle_share);
    chart.bars.push_back({abridge(row_name(profile, view, row)), share, is_pseudo_op(profile, view, row) ? 0 : right});
  }
  return chart;
}

}  // namespace tracegold
