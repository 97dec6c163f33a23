// table.arithmetic, for shares that no time is needed to judge: one above the whole, and parts that add up to more.
#include <fmt/format.h>

#include "base/text/quoting.hpp"
#include "base/text/strings.hpp"
#include "checks/rule.hpp"

namespace tracegold {
namespace {

// A running share adds up rounded ones, and gprof's passes 100 % by a sixth of a point.
constexpr double kShareSlack = 0.005;

// The columns are known only from their headers, so this is a warning.
void check_within_whole(const DescribedTable& table, const std::vector<size_t>& columns, const RuleContext& context,
                        Verdict& verdict) {
  std::vector<std::string> headers;
  headers.reserve(columns.size());
  for (const size_t column : columns) headers.push_back(in_quotes(table.columns[column].header));
  Instances excess;
  for (size_t row = 0; row < table.rows.size(); ++row) {
    Interval sum;
    std::vector<std::string> cells;
    for (const size_t column : columns) {
      const Cell& cell = table.rows[row].cells[column];
      const auto share = reading(table, row, column);
      if (!share || unit_of(table, row, column) != Unit::percent ||
          is_sentinel(cell, table.columns[column], context.thresholds))
        continue;
      sum = sum + *share;
      cells.push_back(cell.text.str());
    }
    count_looked_at(verdict, Rule::table_arithmetic, cells.empty() ? 0 : 1);
    if (!below(exactly(1), widened(sum, context.thresholds.arithmetic_slack + kShareSlack))) continue;
    excess.add([&] {
      const Place place = place_of(table, row, columns[0]);
      return Example{place, fmt::format("{} has {}.", place.path, join(cells, " + "))};
    });
  }
  excess.report(verdict.findings, Rule::table_arithmetic, Severity::warning,
                fmt::format("{} is more than 100 % in {}.", join(headers, " + "), counted(excess.count(), "row")),
                columns.size() == 1 ? "A recursive function may be counted once for each of its frames."
                                    : "Some time is counted in two of the parts.");
}

}  // namespace

void check_table_shares(const Profile& profile, const RuleContext& context, Verdict& verdict) {
  for (const DescribedTable& table : profile.roles.tables) {
    for (size_t i = 0; i < table.columns.size(); ++i) {
      if (table.columns[i].is_part_of_whole && table.columns[i].quantity == Quantity::share)
        check_within_whole(table, {i}, context, verdict);
    }
  }
  for (const View& view : profile.roles.views) {
    if (!view.parts.empty()) check_within_whole(profile.roles.tables[view.table], view.parts, context, verdict);
  }
}

}  // namespace tracegold
