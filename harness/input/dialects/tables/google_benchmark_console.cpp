// What Google Benchmark prints, and what its compare.py prints. There "Time" and "CPU" are relative changes.
#include "input/dialects/describe.hpp"

namespace tracegold::dialect::google_benchmark_console {
namespace {

bool is_comparison(const DescribedTable& table) {
  return find_column(table, "Time Old") && find_column(table, "CPU New");
}

Confidence recognise(const Profile& profile) {
  return likely_if(!tables_with(profile, {"Benchmark", "Iterations", "CPU"}).empty() ||
                   !tables_with(profile, {"Benchmark", "Iterations", "CPU(ns)"}).empty() ||
                   !tables_with(profile, {"Benchmark", "Time Old", "CPU New"}).empty());
}

void describe(Profile& profile) {
  static const Pattern time(R"((?i)(?:time|cpu)(?:\(ns\))?)");
  static const Pattern compared(R"((?i)(?:time|cpu) (?:old|new))");
  for (const size_t index : tables_with(profile, {"Benchmark"})) {
    DescribedTable& table = profile.roles.tables[index];
    for (Column& column : table.columns) {
      if (time.matches_all_of(column.header)) {
        set_quantity(column, is_comparison(table) ? Quantity::ratio : Quantity::call_time, column.unit);
      } else if (compared.matches_all_of(column.header)) {
        set_quantity(column, Quantity::call_time);
      } else if (column.quantity != Quantity::count) {
        set_quantity(column, Quantity::none);  // a user's counter
      }
      column.varies = &column != table.columns.data();
    }
  }
  profile.roles.shape.varying_lines = {
      Pattern(R"((?:Run on \(|Load Average: |CPU Caches:|L\d \w+ \d|\*\*\*WARNING).*)")};
}

}  // namespace

Dialect entry() {
  // A single blank parts the last two headers, and counters follow a row under no header of their own.
  const RowLayout layout{
      Pattern(R"((?i)^Benchmark\s+Time(\(ns\))?\s+CPU(\(ns\))?\s+Iterations(?:\s+UserCounters\.\.\.)?\s*$)"),
      Pattern(
          R"((?i)^(\S.*?)\s+(-?(?:[\d.]+|nan|inf)(?: [num]?s| %)?)\s+(-?(?:[\d.]+|nan|inf)(?: [num]?s| %)?)\s+(-?\d+)(?:\s+(.*))?$)"),
      {"Benchmark", "Time$1", "CPU$2", "Iterations", "UserCounters"}};
  return {.name = "google-benchmark-console", .recognise = recognise, .describe = describe, .layouts = {layout}};
}

}  // namespace tracegold::dialect::google_benchmark_console
