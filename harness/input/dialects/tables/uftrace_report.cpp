// uftrace report. It cuts digits rather than rounding them. A recursive function's total time counts the outermost
// calls alone, while its average, minimum and maximum are over all calls.
#include <fmt/format.h>

#include <algorithm>

#include "base/text/strings.hpp"
#include "input/dialects/describe.hpp"

namespace tracegold::dialect::uftrace_report {
namespace {

const Pattern& printed_time() {
  static const Pattern time(R"(^(\d+)\.(\d{3}) (us|ms| s| m| h)$)");
  return time;
}

bool is_report(const DescribedTable& table) {
  static const Pattern header(R"((?i)(?:total|self) (?:time|avg|min|max|stdv)|calls|size|function)");
  const auto is_known = [](const Column& column) { return header.matches_all_of(column.header); };
  return !table.rows.empty() && find_column(table, "Function") == table.columns.size() - 1 &&
         std::ranges::all_of(table.columns, is_known) && printed_time().found_in(table.rows[0].cells[0].text);
}

// Seconds are padded to the width of "ms", and "1.002 m" is a minute and two seconds.
Table with_plain_times(Table table) {
  for (Row& row : table.rows) {
    for (Cell& cell : row.cells) {
      const auto parts = cell.is_number ? std::nullopt : printed_time().groups(cell.text);
      if (!parts || parts->at(2) == " h") continue;
      const double seconds = make_cell(std::string(parts->at(0))).value() * 60 + std::stoi(std::string(parts->at(1)));
      cell = make_cell(parts->at(2) == " s" ? replace_all(cell.text, "  ", " ") : fmt::format("{:.0f} s", seconds));
    }
  }
  return table;
}

void describe_report(Profile& profile, size_t index) {
  DescribedTable& table = profile.roles.tables[index];
  table = DescribedTable(with_plain_times(*table.read));
  View totals = make_view(profile, index,
                          {{Role::name, "Function"},
                           {Role::count, "Calls"},
                           {Role::total_time, "Total time"},
                           {Role::self_time, "Self time"},
                           {Role::maximum, "Total max"}});
  totals.subject = kUnknownSubject;
  totals.key = {totals.columns.at(Role::name)};
  totals.outermost_only = true;
  const View calls = make_view(profile, index,
                               {{Role::name, "Function"},
                                {Role::average, "Total avg"},
                                {Role::minimum, "Total min"},
                                {Role::maximum, "Total max"}});
  const View own = make_view(profile, index,
                             {{Role::name, "Function"},
                              {Role::count, "Calls"},
                              {Role::total_time, "Self time"},
                              {Role::average, "Self avg"},
                              {Role::minimum, "Self min"},
                              {Role::maximum, "Self max"}});
  for (Column& column : table.columns) {
    if (lower_case(column.header).ends_with("stdv")) set_quantity(column, Quantity::ratio);
    column.truncated = is_duration(column.quantity);
  }
  profile.roles.views.insert(profile.roles.views.end(), {totals, calls, own});
}

void describe(Profile& profile) {
  for (size_t i = 0; i < profile.roles.tables.size(); ++i) {
    if (is_report(profile.roles.tables[i])) describe_report(profile, i);
  }
}

}  // namespace

Dialect entry() {
  return {.name = "uftrace-report",
          .recognise =
              [](const Profile& profile) { return likely_if(std::ranges::any_of(profile.roles.tables, is_report)); },
          .describe = describe};
}

}  // namespace tracegold::dialect::uftrace_report
