// The tables of NVIDIA's tools, printed or as CSV: nvprof, Nsight Systems' `nsys stats`, and Nsight Compute's `ncu`.
#include <algorithm>
#include <cmath>

#include "base/text/strings.hpp"
#include "input/dialects/describe.hpp"
#include "input/dialects/guess/header_guess.hpp"
#include "input/dialects/guess/view_guess.hpp"

namespace tracegold::dialect {
namespace {

// A summary has a share, a total, a count and an average. The user picks the unit, so headers are read, not listed.
std::optional<View> summary_of(const Profile& profile, size_t index) {
  const DescribedTable& table = profile.roles.tables[index];
  View view{.table = index};
  for (size_t i = 0; i < table.columns.size(); ++i) {
    const HeaderGuess guess = guess_column(table, i);
    if (guess.role && guess.family.empty())
      view.columns.emplace(guess.role == Role::time ? Role::total_time : *guess.role, i);
  }
  if (const auto count = find_column(table, "Operations")) view.columns.emplace(Role::count, *count);
  for (const Role role : {Role::share, Role::total_time, Role::count, Role::average}) {
    if (!column_for(view, role)) return std::nullopt;
  }
  return view;
}

// nvprof divides whole nanoseconds and then pads with zeros: a third of 3.0460us is 1.0150us.
void cut_to_nanoseconds(DescribedTable& table, size_t column) {
  Table cut = *table.read;
  for (Row& row : cut.rows) {
    Cell& cell = row.cells[column];
    const Unit unit = unit_of(cell, table.columns[column]);
    if (dimension(unit) != Dimension::time) continue;
    const auto nanosecond = static_cast<std::int32_t>(std::lround(std::log10(size_of(Unit::ns) / size_of(unit))));
    cell.last_place = std::max(cell.last_place, nanosecond);
  }
  table.read = std::make_shared<const Table>(std::move(cut));
  table.rows = table.read->rows;
  table.columns[column].truncated = true;
}

// nvprof's "Type" opens a group, such as "API calls:", whose shares are of its own total.
void describe_summary(Profile& profile, View view) {
  DescribedTable& table = profile.roles.tables[view.table];
  const Unit of_total = table.columns[view.columns.at(Role::total_time)].unit;
  for (const auto& [role, column] : std::map(view.columns)) {
    const Unit stated = table.columns[column].unit;
    // Older releases of nsys name the unit only in the total's header.
    set_role(profile, view, role, column, stated != Unit::none || role == Role::count ? stated : of_total);
  }
  cut_to_nanoseconds(table, view.columns.at(Role::average));
  view.columns[Role::name] = find_column(table, "Name").value_or(table.columns.size() - 1);
  const auto type = find_column(table, "Type");
  const size_t first_view = profile.roles.views.size();
  for (size_t row = 0; row < table.rows.size(); ++row) {
    const std::string group = type ? replace_all(table.rows[row].cells[*type].text, ":", "") : "";
    if (row == 0 || (!group.empty() && group != profile.roles.views.back().title))
      profile.roles.views.emplace_back(view).title = group;
    profile.roles.views.back().rows.push_back(row);
  }
  for (const View& group : std::span(profile.roles.views).subspan(first_view)) note_blank_cells(profile, group);
}

void describe_summaries(Profile& profile) {
  static const Pattern share(R"((?i)time ?\(%\).*)");
  for (size_t index = 0; index < profile.roles.tables.size(); ++index) {
    // Any other table may be the profiled program's own.
    const bool is_ours = std::ranges::any_of(profile.roles.tables[index].columns,
                                             [](const Column& column) { return share.matches_all_of(column.header); });
    if (const auto summary = is_ours ? summary_of(profile, index) : std::nullopt) {
      describe_summary(profile, *summary);
    } else {
      guess_views(profile, index, {});
    }
  }
}

bool has_nvprof_banner(const Profile& profile) {
  static const Pattern banner(R"((?i)^==\d+== (?:Profiling result|NVPROF is profiling))");
  return std::ranges::any_of(profile.document->text.lines,
                             [](const TextLine& line) { return banner.found_in(line.text); });
}

void describe_nvprof(Profile& profile) {
  describe_summaries(profile);
  profile.roles.shape.rewrites = {{Pattern(R"(^==(\d+)==)"), "*"}, {Pattern(R"(profiling process (\d+))"), "*"}};
}

bool is_nsys_summary(const DescribedTable& table) {
  static const Pattern headers(
      R"((?i)^time ?\(%\)\|total time \(\w+\)\|(?:num calls|instances|count|operations)\|(?:avg|average)\b)");
  return headers.found_in(join(headers_of(table), "|"));
}

std::vector<size_t> metric_tables(const Profile& profile) {
  return tables_with(profile, {"Metric Name", "Metric Value"});
}

// Each row is another metric, in a unit of its own: "us", or "usecond" in older releases.
void describe_metrics(Profile& profile, size_t index) {
  DescribedTable& table = profile.roles.tables[index];
  const size_t name = *find_column(table, "Metric Name");
  const size_t value = *find_column(table, "Metric Value");
  const auto units = find_column(table, "Metric Unit");
  table.columns[value].varies = true;
  for (size_t row = 0; units && row < table.rows.size(); ++row) {
    const std::vector<Cell>& cells = table.rows[row].cells;
    const Unit unit = parse_unit(replace_all(lower_case(cells[*units].text), "second", "s")).value_or(Unit::none);
    if (dimension(unit) != Dimension::time && unit != Unit::percent) continue;
    const Quantity quantity = unit == Unit::percent ? Quantity::ratio : Quantity::call_time;
    profile.roles.figures.push_back({{cells[name].text.str(), cells[value], place_of(table, row, value)},
                                     {.quantity = quantity, .unit = unit, .varies = true}});
  }
}

void describe_ncu(Profile& profile) {
  const std::vector<size_t> metrics = metric_tables(profile);
  for (size_t index = 0; index < profile.roles.tables.size(); ++index) {
    if (std::ranges::binary_search(metrics, index)) {
      describe_metrics(profile, index);
    } else {
      guess_views(profile, index, {});
    }
  }
  vary_keys(profile, kVarying, {"Process ID", "Rule Description", "Estimated Speedup"});
  profile.roles.shape.rewrites = {{Pattern(R"(^==PROF== .*process (\d+))"), "*"}, {Pattern(R"(^\[(\d+)\] \S+@)"), "*"}};
}

}  // namespace

namespace nvprof {
Dialect entry() {
  return {.name = "nvprof",
          .recognise = [](const Profile& profile) { return likely_if(has_nvprof_banner(profile)); },
          .describe = describe_nvprof,
          .can_describe = [](const Profile& profile) { return !profile.roles.tables.empty(); }};
}
}  // namespace nvprof

namespace nsys {
Dialect entry() {
  const auto recognise = [](const Profile& profile) {
    return likely_if(std::ranges::any_of(profile.roles.tables, is_nsys_summary));
  };
  return {.name = "nsys", .recognise = recognise, .describe = describe_summaries};
}
}  // namespace nsys

namespace ncu {
Dialect entry() {
  const auto recognise = [](const Profile& profile) {
    return likely_if(!tables_with(profile, {"Metric Name", "Metric Unit", "Metric Value"}).empty());
  };
  return {.name = "ncu", .recognise = recognise, .describe = describe_ncu};
}
}  // namespace ncu

}  // namespace tracegold::dialect
