// rocprof's CSV files: statistics, and rows with a start and an end in nanoseconds of uptime.
#include <array>

#include "input/dialects/describe.hpp"

namespace tracegold::dialect::rocprof {
namespace {

// As rocprofv3, rocprofv2 and the first rocprof call them.
constexpr std::array<std::pair<std::string_view, std::string_view>, 3> kEdges{
    {{"Start_Timestamp", "End_Timestamp"}, {"Start_Timestamp", "Stop_Timestamp"}, {"BeginNs", "EndNs"}}};

std::vector<size_t> statistics(const Profile& profile) {
  return tables_with(profile, {"Name", "Calls", "TotalDurationNs", "AverageNs", "Percentage"});
}

Confidence recognise(const Profile& profile) {
  bool found = !statistics(profile).empty();
  for (const auto& [start, end] : kEdges) {
    for (const std::string_view id : {"Correlation_Id", "Dispatch_Id", "KernelName"})
      found = found || !tables_with(profile, {start, end, id}).empty();
  }
  return likely_if(found);
}

void describe_edges(Profile& profile, size_t index, std::string_view start_header, std::string_view end_header) {
  DescribedTable& table = profile.roles.tables[index];
  const size_t start = *find_column(table, start_header);
  const size_t end = *find_column(table, end_header);
  for (const size_t column : {start, end}) set_quantity(table.columns[column], Quantity::moment, Unit::ns);
}

void describe(Profile& profile) {
  for (const size_t index : statistics(profile)) {
    View view = make_view(profile, index,
                          {{Role::name, "Name"},
                           {Role::count, "Calls"},
                           {Role::total_time, "TotalDurationNs", Unit::ns},
                           {Role::average, "AverageNs", Unit::ns},
                           {Role::share, "Percentage", Unit::percent},
                           {Role::minimum, "MinNs", Unit::ns},
                           {Role::maximum, "MaxNs", Unit::ns},
                           {Role::deviation, "StdDev", Unit::ns}});
    profile.roles.tables[index].columns[view.columns.at(Role::average)].truncated = true;  // by the first rocprof
    note_blank_cells(profile, view);
    profile.roles.views.push_back(std::move(view));
  }
  for (const auto& [start, end] : kEdges) {
    for (const size_t index : tables_with(profile, {start, end})) describe_edges(profile, index, start, end);
  }
  vary_keys(profile, kVarying, {"Process_Id", "Thread_Id", "DispatchNs", "CompleteNs", "Counter_Value"});
}

}  // namespace

Dialect entry() { return {.name = "rocprof", .recognise = recognise, .describe = describe}; }

}  // namespace tracegold::dialect::rocprof
