// Google Benchmark's --benchmark_out JSON.
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

#include "base/text/quoting.hpp"
#include "input/dialects/describe.hpp"
#include "input/json/json_tables.hpp"

namespace tracegold::dialect::google_benchmark {
namespace {

// Each row names the unit of its own times.
Table with_units(Table table) {
  const auto unit_column = find_column(table, "time_unit");
  for (const std::string_view header : {"real_time", "cpu_time"}) {
    const auto column = find_column(table, header);
    if (!column || !unit_column) continue;
    for (Row& row : table.rows) row.cells[*column].unit = parse_unit(row.cells[*unit_column].text).value_or(Unit::none);
  }
  return table;
}

DescribedTable read_runs(const std::vector<JsonRecord>& records) {
  DescribedTable table(with_units(table_of_records(records)));
  table.exact = true;
  for (Column& column : table.columns) {
    if (is_one_of(column.header, {"real_time", "cpu_time"})) {
      set_quantity(column, Quantity::call_time);
    } else if (column.header == "iterations") {
      set_quantity(column, Quantity::count);
    }
    // Whatever else is a number is a user's counter, which may be a rate.
    column.varies =
        !is_one_of(column.header, {"name", "run_name", "run_type", "family_index", "per_family_instance_index",
                                   "repetitions", "repetition_index", "threads", "aggregate_name", "aggregate_unit",
                                   "time_unit", "label", "error_occurred", "error_message"});

    if (column.header.ends_with("_per_second")) set_quantity(column, Quantity::ratio);
  }
  return table;
}

// A run that failed or was skipped has zeros for its times.
bool was_measured(const JsonRecord& run) {
  return member(*run.value, "error_occurred").text != "true" && member(*run.value, "skipped").text != "true";
}

void note_if_none_measured(Profile& profile, const std::vector<JsonRecord>& runs) {
  if (runs.empty() || std::ranges::any_of(runs, was_measured)) return;
  const Value& first = *runs.front().value;
  profile.roles.faults.push_back(error(
      Rule::trace_empty, {runs.front().path.str(), first.line},
      fmt::format("Every benchmark failed or was skipped, so nothing was measured. The first says {}.",
                  in_quotes(member(first, "error_message").text.str() + member(first, "skip_message").text.str()))));
}

// The rows of a benchmark's repetitions, and that of their mean among the aggregates.
struct Repeated {
  std::vector<size_t> runs;
  size_t mean = 0;
};

struct Results {
  std::vector<JsonRecord> runs;
  std::vector<JsonRecord> aggregates;
  std::vector<JsonRecord> ratios;  // such as a coefficient of variation, which is NaN for a counter that is always zero
  std::vector<Repeated> repeated;
};

// Two benchmarks may have one name, so a mean is of those repetitions that come before it and after the last mean.
Results sort_results(const Value& benchmarks) {
  Results results;
  std::map<std::pair<std::string_view, std::string_view>, std::vector<size_t>> repetitions;
  for (const JsonRecord& record : records_in(benchmarks, "/benchmarks")) {
    const auto text = [&](std::string_view key) -> std::string_view { return member(*record.value, key).text; };
    std::vector<size_t>& earlier = repetitions[{text("run_name"), text("family_index")}];
    if (text("aggregate_unit") == "percentage") {
      results.ratios.push_back(record);
    } else if (text("run_type") == "aggregate") {
      if (text("aggregate_name") == "mean" && !earlier.empty())
        results.repeated.push_back({std::exchange(earlier, {}), results.aggregates.size()});
      results.aggregates.push_back(record);
    } else {
      if (was_measured(record)) earlier.push_back(results.runs.size());
      results.runs.push_back(record);
    }
  }
  return results;
}

// The mean of a benchmark's repetitions, times their number, is their sum.
void add_means(Profile& profile, const std::vector<Repeated>& benchmarks) {
  for (const auto& [runs, row] : benchmarks) {
    View view{.rows = runs};
    for (const std::string_view header : {"real_time", "cpu_time"}) {
      const auto in_runs = find_column(profile.roles.tables[0], header);
      const auto in_aggregates = find_column(profile.roles.tables[1], header);
      auto mean = in_runs && in_aggregates ? figure_at(profile.roles.tables[1], row, *in_aggregates) : std::nullopt;
      if (!mean) continue;
      mean->value = mean->value * exactly(static_cast<double>(view.rows.size()));
      mean->text += " x " + std::to_string(view.rows.size());
      view.footers.push_back({*in_runs, *mean});
    }
    profile.roles.views.push_back(std::move(view));
  }
}

void describe(Profile& profile) {
  const Results results = sort_results(member(*profile.document->tree, "benchmarks"));
  profile.roles.tables = {read_runs(results.runs), read_runs(results.aggregates), read_runs(results.ratios)};
  for (Column& column : profile.roles.tables.back().columns) column.quantity = Quantity::none;
  add_means(profile, results.repeated);
  note_if_none_measured(profile, results.runs);
  profile.roles.writes_bare_nan = true;
  profile.roles.shape.tables_say_all = true;
  vary_keys(profile, {.exact = InExact::masked}, {"context"});  // the machine and its load
}

}  // namespace

Dialect entry() {
  return {
      "google-benchmark",
      [](const Profile& profile) { return likely_if(has_key(profile, "context") && has_key(profile, "benchmarks")); },
      describe};
}

}  // namespace tracegold::dialect::google_benchmark
