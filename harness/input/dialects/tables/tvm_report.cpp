// TVM's runtime profiling report, as JSON, CSV or a table. Percent is a share of the largest device total.
#include <algorithm>

#include "base/text/strings.hpp"
#include "input/dialects/describe.hpp"
#include "input/json/json_tables.hpp"

namespace tracegold::dialect::tvm_report {
namespace {

constexpr std::string_view kDuration = "Duration (us)";

bool is_json_report(const Profile& profile) {
  if (!has_key(profile, "calls")) return false;
  const std::vector<Value>& calls = member(*profile.document->tree, "calls").items;
  return has_key(profile, "device_metrics") ||
         (!calls.empty() && find(member(calls[0], kDuration), "microseconds") != nullptr);
}

Confidence recognise(const Profile& profile) {
  return likely_if(is_json_report(profile) ||
                   !tables_with(profile, {"Name", kDuration, "Percent", "Count", "Device"}).empty());
}

// Each metric is an object whose one key is its kind: {"Percent": {"percent": 1.5}}.
DescribedTable read_metrics(const Value& container, const std::string& path) {
  Table found = table_of_records(records_in(container, path));
  std::vector<std::string> kinds;
  for (Heading& column : found.columns) {
    const size_t dot = std::min(column.header.rfind('.'), column.header.size());
    kinds.push_back(column.header.substr(dot));
    column.header.resize(dot);
  }
  DescribedTable table(std::move(found));
  table.exact = true;
  for (size_t i = 0; i < kinds.size(); ++i) {
    if (kinds[i] == ".microseconds") set_quantity(table.columns[i], Quantity::time, Unit::us);
    if (kinds[i] == ".percent") set_quantity(table.columns[i], Quantity::share, Unit::percent);
    if (kinds[i] == ".count") set_quantity(table.columns[i], Quantity::count);
    if (kinds[i] == ".ratio") set_quantity(table.columns[i], Quantity::ratio);
  }
  return table;
}

View view_of_calls(Profile& profile, size_t index) {
  View view = make_view(profile, index,
                        {{Role::name, "Name"},
                         {Role::count, "Count"},
                         {Role::total_time, kDuration, Unit::us},
                         {Role::share, "Percent", Unit::percent}});
  view.overlapping = true;  // calls may nest and devices overlap
  view.subject = "TVM calls";
  view.listed = Listed::everything;
  const DescribedTable& table = profile.roles.tables[index];
  for (const std::string_view header : {find_column(table, "Hash") ? "Hash" : "Name", "Argument Shapes", "Device"}) {
    if (const auto column = find_column(table, header)) view.key.push_back(*column);
  }
  return view;
}

void keep_larger_total(View& view, const DescribedTable& table, size_t row) {
  const auto column = find_column(table, kDuration);
  const auto total = column ? figure_at(table, row, *column) : std::nullopt;
  if (total && (!view.total || total->value.high > view.total->value.high)) view.total = total;
}

void describe_json(Profile& profile) {
  profile.roles.tables = {read_metrics(member(*profile.document->tree, "calls"), "/calls"),
                          read_metrics(member(*profile.document->tree, "device_metrics"), "/device_metrics")};
  View view = view_of_calls(profile, 0);
  view.stored = true;
  for (size_t row = 0; row < profile.roles.tables[1].rows.size(); ++row)
    keep_larger_total(view, profile.roles.tables[1], row);
  profile.roles.views.push_back(std::move(view));
  profile.roles.shape.tables_say_all = true;
}

// A call could itself be named Sum or Total, so these rows go by position.
void describe_printed(Profile& profile, size_t index) {
  View view = view_of_calls(profile, index);
  const DescribedTable& table = profile.roles.tables[index];
  const auto last_is = [&](std::string_view name) {
    return !view.rows.empty() && equal_ignoring_case(row_name(profile, view, view.rows.back()), name);
  };
  for (; last_is("Total") && !reading(profile, view, view.rows.back(), Role::share); view.rows.pop_back()) {
    keep_larger_total(view, table, view.rows.back());
  }
  if (last_is("Sum") && table.rows[view.rows.back()].below_rule) {
    for (const Role role : {Role::total_time, Role::share, Role::count}) {
      if (const auto sum = figure_at(table, view.rows.back(), view.columns[role]))
        view.footers.push_back({view.columns[role], *sum});
    }
    view.rows.pop_back();
  }
  profile.roles.views.push_back(std::move(view));
}

void describe(Profile& profile) {
  if (profile.document->tree) return describe_json(profile);
  for (const size_t table : tables_with(profile, {"Name", kDuration, "Percent", "Count"}))
    describe_printed(profile, table);
}

void sort_configuration(std::vector<TextLine>& lines) {
  const auto heading = std::ranges::find(lines, "Configuration", &TextLine::text);
  if (heading == lines.end()) return;
  const auto end = std::find_if(heading + 1, lines.end(), [&](const TextLine& line) {
    return line.tables_above != heading->tables_above || !contains(line.text, ":");
  });
  std::ranges::sort(heading + 1, end, {}, &TextLine::text);
}

}  // namespace

Dialect entry() {
  return {.name = "tvm-report", .recognise = recognise, .describe = describe, .tidy = sort_configuration};
}

}  // namespace tracegold::dialect::tvm_report
