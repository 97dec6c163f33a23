// XProf's tables, as DataTable JSON, CSV or protobuf: the overview page, op statistics, and any other.
// Their "percent" columns hold fractions. IDLE belongs in the first op statistics table and in the CSV, which is
// a copy of it, and neither in the second nor in the overview's top operations.
#include <algorithm>

#include "base/text/quoting.hpp"
#include "base/text/strings.hpp"
#include "input/dialects/describe.hpp"
#include "input/dialects/guess/json_guess.hpp"
#include "input/json/json_tables.hpp"

namespace tracegold::dialect::xprof_tables {
namespace {

constexpr size_t kTopOps = 10;
// Each side is cut to 500 operations before IDLE is dropped.
constexpr size_t kFewestRowsOfCutSide = 499;

std::string subject(std::string_view side, Idle idle) {
  return "XProf " + lower_case(side) + (idle == Idle::included ? " operations with idle time" : " operations");
}

// A row of units below a CSV's header is joined to it, which makes "Total time (us) (us)" or "#Occurrences (calls)".
std::string as_written(const DescribedTable& table, const std::string& header) {
  const size_t unit = header.rfind(" (");
  const std::string start = lower_case(header + (unit == std::string::npos ? " (" : header.substr(unit)));
  const auto joined = std::ranges::find_if(
      table.columns, [&](const Column& column) { return lower_case(column.header).starts_with(start); });
  return find_column(table, header) || joined == table.columns.end() ? header : joined->header;
}

std::vector<size_t> op_stats_tables(const Profile& profile) {
  std::vector<size_t> tables = tables_with(profile, {"Host/device"});
  std::erase_if(tables, [&](size_t index) {
    const DescribedTable& table = profile.roles.tables[index];
    return !find_column(table, as_written(table, "Total self-time (us)"));
  });
  return tables;
}

bool has_such_tables(const Profile& profile) {
  if (!profile.document->tree)
    return !op_stats_tables(profile).empty() || !tables_with(profile, {"HLO op category"}).empty();
  const Value& root = *profile.document->tree;
  return is_data_table(root) || find(member(root, "p"), "steptime_ms_average") != nullptr ||
         (root.kind == Kind::array && std::ranges::any_of(root.items, is_data_table));
}

void set_idle(View& view, std::string_view side, Idle idle) {
  view.idle = idle;
  view.subject = subject(side, idle);
  if (idle == Idle::excluded) view.subject_with_idle = subject(side, Idle::included);
  if (const auto name = column_for(view, Role::name)) view.key = {*name};
  view.listed = view.complete ? Listed::everything : Listed::whole_keys;
}

void describe_side(Profile& profile, size_t index, const std::string& side, Idle idle) {
  const DescribedTable& table = profile.roles.tables[index];
  const auto header = [&](const std::string& plain) { return as_written(table, plain); };
  View view = make_view(profile, index,
                        {{Role::rank, "Rank"},
                         {Role::name, "Operation"},
                         {Role::name, "Operation Name"},
                         {Role::category, "Type"},
                         {Role::category, "Operation Type"},
                         {Role::count, header("#Occurrences")},
                         {Role::total_time, header("Total time (us)"), Unit::us},
                         {Role::average, header("Avg. time (us)"), Unit::us},
                         {Role::self_time, header("Total self-time (us)"), Unit::us},
                         {Role::self_average, header("Avg. self-time (us)"), Unit::us},
                         {Role::share, header("Total self-time on " + side + " (%)")},
                         {Role::running_share, header("Cumulative total-self time on " + side + " (%)")}});
  const size_t side_column = *find_column(table, "Host/device");
  std::erase_if(view.rows,
                [&](size_t row) { return !equal_ignoring_case(table.rows[row].cells[side_column].text, side); });
  view.title = lower_case(side) + (idle == Idle::included ? " operations with idle" : " operations without idle");
  view.complete = view.rows.size() < kFewestRowsOfCutSide;
  view.stored = table.read->from_json;
  set_idle(view, side, idle);
  note_blank_cells(profile, view);
  profile.roles.views.push_back(std::move(view));
}

void note_rows_of_no_side(Profile& profile, const DescribedTable& table) {
  const size_t column = *find_column(table, "Host/device");
  Instances strays;
  for (size_t row = 0; row < table.rows.size(); ++row) {
    const std::string_view side = table.rows[row].cells[column].text;
    if (is_one_of(lower_case(side), {"host", "device"})) continue;
    strays.add([&] { return Example{place_of(table, row, column), "One has " + in_quotes(side) + "."}; });
  }
  strays.report(
      profile.roles.faults, Rule::check_partial, Severity::warning,
      "Times and shares were not checked in " + counted(strays.count(), "row") + " of neither Host nor Device.");
}

void describe_top_ops(Profile& profile, size_t index) {
  View view = make_view(profile, index,
                        {{Role::name, "operation"},
                         {Role::category, "category"},
                         {Role::share, "selfTimePercent"},
                         {Role::running_share, "cumulativeTimePercent"}});
  view.title = "top operations";
  // No operation that is cut off is larger than the last one listed.
  view.complete = view.rows.size() < kTopOps ||
                  reading(profile, view, view.rows.back(), Role::share).value_or(exactly(1)).high == 0;
  set_idle(view, "Device", Idle::excluded);
  view.listed = view.rows.size() < kTopOps ? Listed::everything : Listed::whole_keys;
  profile.roles.views.push_back(std::move(view));
}

void describe(Profile& profile) {
  if (profile.document->tree) guess_json_tables(profile);
  profile.roles.assumptions.clear();
  // The other tables, such as HLO statistics, rightly list IDLE, and their shares follow no one rule.
  profile.roles.views.clear();
  Idle idle = Idle::included;
  for (const size_t table : op_stats_tables(profile)) {
    // XProf writes whole doubles, but no row of units. Whatever added one may have rounded them.
    profile.roles.tables[table].exact = find_column(profile.roles.tables[table], "Total self-time (us)").has_value();
    for (const char* side : {"Device", "Host"}) describe_side(profile, table, side, idle);
    note_rows_of_no_side(profile, profile.roles.tables[table]);
    idle = Idle::excluded;
    profile.roles.shape.tables_say_all = true;
  }
  for (const size_t table : tables_with(profile, {"selfTimePercent", "operation"})) {
    profile.roles.tables[table].exact = true;
    describe_top_ops(profile, table);
  }
}

}  // namespace

Dialect entry() {
  return {"xprof-tables", [](const Profile& profile) { return likely_if(has_such_tables(profile)); }, describe};
}

}  // namespace tracegold::dialect::xprof_tables
