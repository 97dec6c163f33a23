#include "input/dialects/guess/share_guess.hpp"

#include <algorithm>

#include "base/text/pattern.hpp"

namespace tracegold {
namespace {

// The most rows that agree on the total of which the shares are.
size_t rows_in_proportion(const DescribedTable& table, const View& view, size_t shares, size_t column) {
  constexpr size_t kMostSampled = 30;
  std::vector<Interval> totals;
  for (const size_t row : std::span(view.rows).first(std::min(view.rows.size(), kMostSampled))) {
    const auto share = reading(table, row, shares);
    const auto part = reading(table, row, column);
    if (!share || !part || share->low <= 0) continue;
    // A count is not rounded.
    totals.push_back((table.columns[column].quantity == Quantity::count ? exactly(middle(*part)) : *part) / *share);
  }
  size_t most = 0;
  for (const Interval& total : totals) {
    const auto agrees = [&](const Interval& other) { return overlap(exactly(total.low), other); };
    most = std::max(most, static_cast<size_t>(std::ranges::count_if(totals, agrees)));
  }
  return most;
}

}  // namespace

std::optional<View> part_with_foreign_shares(const Profile& profile, View& view) {
  constexpr size_t kMostColumns = 100;
  const DescribedTable& table = profile.roles.tables[view.table];
  const auto shares = column_for(view, Role::share);
  const auto basis = share_basis(view);
  if (!shares || !basis) return std::nullopt;
  size_t best = *basis;
  size_t most = rows_in_proportion(table, view, *shares, best);
  for (size_t column = 0; column < std::min(table.columns.size(), kMostColumns); ++column) {
    const size_t rows =
        table.columns[column].quantity == Quantity::share ? 0 : rows_in_proportion(table, view, *shares, column);
    // Twice as many, so that one wrong row among a few does not hand the shares to a column that fits by chance.
    if (rows < 2 * most || rows < 2) continue;
    best = column;
    most = rows;
  }
  if (best == *basis) return std::nullopt;
  View own{.table = view.table, .rows = view.rows, .overlapping = true, .certainty = Certainty::guessed};
  own.columns = {{Role::name, view.columns.at(Role::name)}, {Role::time, best}};
  for (const Role role : {Role::share, Role::running_share}) own.columns.insert(view.columns.extract(role));
  view.columns.erase(Role::total_share);
  return own;
}

std::optional<View> view_of_parts(const Profile& profile, size_t table) {
  struct Partition {
    Pattern telling;  // without such a part, the shares may be of one core and add up to several
    Pattern others;
  };
  const auto word = [](const std::string& words) { return Pattern("(?i)(?:^|[^a-z])(?:" + words + ")(?:[^a-z]|$)"); };
  static const std::array<Partition, 3> partitions{
      {{word("idle"), word("usr|user|sys|system|nice|iowait|wait|irq|soft|steal|busy")},
       {word("python"), word("native|c|sys|system")},
       {word("retiring"), word("front.?end|back.?end|speculation")}}};
  const std::vector<Column>& columns = profile.roles.tables[table].columns;
  for (const Partition& partition : partitions) {
    View view{.table = table, .certainty = Certainty::guessed};
    size_t telling = 0;
    for (size_t i = 0; i < columns.size(); ++i) {
      if (columns[i].quantity != Quantity::share) continue;
      const bool tells = partition.telling.found_in(columns[i].header);
      telling += tells ? 1 : 0;
      if (tells || partition.others.found_in(columns[i].header)) view.parts.push_back(i);
    }
    view.columns[Role::name] = naming_column(profile.roles.tables[table]);
    if (telling == 1 && view.parts.size() > 1) return view;
  }
  return std::nullopt;
}

}  // namespace tracegold
