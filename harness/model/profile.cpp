#include "model/profile.hpp"

#include <algorithm>

namespace tracegold {

std::optional<Interval> reading(const Profile& profile, const View& view, size_t row, Role role) {
  const auto column = column_for(view, role);
  return column ? reading(profile.roles.tables[view.table], row, *column) : std::nullopt;
}

Findings faults_of(const Profile& profile) {
  Findings faults = profile.document->faults;
  append(faults, profile.roles.faults);
  return faults;
}

std::string_view row_name(const Profile& profile, const View& view, size_t row) {
  return profile.roles.tables[view.table].rows[row].cells[column_for(view, Role::name).value_or(0)].text;
}

bool is_pseudo_op(const Profile& profile, const View& view, size_t row) {
  const std::vector<Cell>& cells = profile.roles.tables[view.table].rows[row].cells;
  return std::ranges::any_of(std::initializer_list<Role>{Role::name, Role::category}, [&](Role role) {
    const auto column = column_for(view, role);
    return column && std::ranges::count(profile.roles.pseudo_ops, cells[*column].text) > 0;
  });
}

size_t naming_column(const Profile& profile, size_t table) {
  const auto view = std::ranges::find(profile.roles.views, table, &View::table);
  return (view != profile.roles.views.end() ? column_for(*view, Role::name) : std::nullopt)
      .value_or(naming_column(profile.roles.tables[table]));
}

Interval column_sum(const Profile& profile, const View& view, size_t column) {
  Interval sum;
  for (const size_t row : view.rows)
    sum = sum + reading(profile.roles.tables[view.table], row, column).value_or(Interval{});
  return sum;
}

std::optional<Interval> denominator(const Profile& profile, const View& view) {
  if (view.total) return view.total->value;
  const auto basis = share_basis(view);
  if (!basis) return std::nullopt;
  std::optional<Interval> implied;
  double largest = 0;
  for (const size_t row : view.rows) {
    const auto share = reading(profile, view, row, Role::share);
    const auto time = reading(profile.roles.tables[view.table], row, *basis);
    if (!share || !time || share->low <= largest) continue;
    largest = share->low;
    implied = *time / *share;
  }
  if (!implied && view.complete) return column_sum(profile, view, *basis);
  return implied;
}

bool is_cut_off(const Profile& profile, const View& view) {
  if (view.complete || view.listed == Listed::everything) return false;
  const auto self = column_for(view, Role::self_time);
  if (self && view.total && below(column_sum(profile, view, *self), view.total->value)) return true;
  const auto share = column_for(view, Role::share);
  return share && below(column_sum(profile, view, *share), exactly(1));
}

}  // namespace tracegold
