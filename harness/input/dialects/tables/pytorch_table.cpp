// PyTorch's key_averages().table(). Each cell has its own unit, and the footer is the total of all rows, shown or not.
#include <algorithm>

#include "base/text/strings.hpp"
#include "input/dialects/describe.hpp"

namespace tracegold::dialect::pytorch_table {
namespace {

std::vector<size_t> operator_tables(const Profile& profile) {
  return tables_with(profile, {"Name", "Self CPU %", "CPU total"});
}

// Of the CPU, or of a device such as CUDA, XPU or MTIA.
View view_of_processor(Profile& profile, size_t index, const std::string& processor) {
  View view = make_view(profile, index,
                        {{Role::name, "Name"},
                         {Role::count, "# of Calls"},
                         {Role::count, "Number of Calls"},
                         {Role::self_time, "Self " + processor},
                         {Role::share, "Self " + processor + " %"},
                         {Role::total_time, processor + " total"},
                         {Role::total_share, processor + " total %"},
                         {Role::average, processor + " time avg"}});
  view.title = processor + " columns";
  view.total = footer_figure(profile, index, "Self " + processor + " time total");
  for (Column& column : profile.roles.tables[index].columns) {
    // PyTorch prints NaN on purpose for a share of nothing.
    if (column.quantity == Quantity::share && view.total && view.total->value.low <= 0) column.nan_is_blank = true;
  }
  return view;
}

void describe_table(Profile& profile, size_t index) {
  DescribedTable& table = profile.roles.tables[index];
  View cpu = view_of_processor(profile, index, "CPU");
  if (!cpu.total) {
    profile.roles.faults.push_back(
        error(Rule::table_syntax, {"", table.rows.empty() ? table.read->line : table.rows.back().line},
              "The table ends without its line \"Self CPU time total\": the file may be cut short."));
  }
  // An annotation that was still open has a bare 0 for its share.
  if (const auto column = column_for(cpu, Role::total_share)) table.columns[*column].needs_unit = true;
  std::vector<View> devices;
  for (const std::string& header : headers_of(table)) {
    constexpr std::string_view kAverage = " time avg";
    if (!lower_case(header).ends_with(kAverage) || equal_ignoring_case(header, "CPU time avg")) continue;
    devices.push_back(view_of_processor(profile, index, header.substr(0, header.size() - kAverage.size())));
    devices.back().overlapping = true;  // an operator's row and its kernel's row have the same time
  }
  // Rows of kernels, of device annotations and of [memory] have no CPU time and no host event.
  const auto is_hostless = [&](size_t row) {
    return reading(profile, cpu, row, Role::total_time).value_or(Interval{}).low <= 0;
  };
  if (!devices.empty()) std::erase_if(cpu.rows, is_hostless);
  // Each further frame of a source location has a line of its own.
  std::erase_if(cpu.rows, [&](size_t row) { return !reading(profile, cpu, row, Role::count); });
  cpu.subject = "PyTorch operators";
  cpu.key = {cpu.columns[Role::name]};
  const bool grouped = find_column(table, "Input Shapes") || find_column(table, "Source Location") ||
                       find_column(table, "Overload Name");
  // Such a table lacks the calls that are inside another operator.
  const bool top_level_only = std::ranges::any_of(lines_above(profile, index), [](const TextLine& line) {
    return equal_ignoring_case(line.text, "This report only display top-level ops statistics");
  });
  if (top_level_only || (grouped && is_cut_off(profile, cpu))) cpu.listed = Listed::parts_of_keys;
  profile.roles.views.push_back(std::move(cpu));
  profile.roles.views.insert(profile.roles.views.end(), devices.begin(), devices.end());
}

void describe(Profile& profile) {
  for (const size_t table : operator_tables(profile)) describe_table(profile, table);
}

}  // namespace

Dialect entry() {
  return {"pytorch-table", [](const Profile& profile) { return likely_if(!operator_tables(profile).empty()); },
          describe};
}

}  // namespace tracegold::dialect::pytorch_table
