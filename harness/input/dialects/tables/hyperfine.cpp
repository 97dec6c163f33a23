// hyperfine's --export-json: the statistics of each command in seconds, and the times that they are made from.
#include <algorithm>

#include "input/dialects/describe.hpp"
#include "input/dialects/guess/json_guess.hpp"
#include "input/json/json_tables.hpp"

namespace tracegold::dialect::hyperfine {
namespace {

constexpr double kErrorOfSums = 1e-9;  // relative, from adding doubles

Confidence recognise(const Profile& profile) {
  if (!has_key(profile, "results")) return Confidence::none;
  const std::vector<Value>& results = member(*profile.document->tree, "results").items;
  const auto is_result = [](const Value& result) {
    const auto keys = {"command", "mean", "stddev", "median", "user", "system", "min", "max"};
    return std::ranges::all_of(keys, [&](const char* key) { return find(result, key) != nullptr; });
  };
  return likely_if(!results.empty() && std::ranges::all_of(results, is_result));
}

// The mean, times the number of runs, is their sum.
void add_runs(Profile& profile, const JsonRecord& result) {
  const Value& times = member(*result.value, "times");
  auto mean = json_figure(member(*result.value, "mean"), Unit::s, result.path.str() + "/mean");
  if (!mean || times.items.empty()) return;
  Table table{.columns = {{"times"}}, .line = times.line, .from_json = true};
  for (size_t i = 0; i < times.items.size(); ++i) {
    table.rows.push_back(
        {{make_cell(times.items[i].text)}, times.items[i].line, result.path.str() + "/times/" + std::to_string(i)});
  }
  View view = make_view(profile, add_table(profile, std::move(table)));
  profile.roles.tables[view.table].columns[0].unit = Unit::s;
  mean->value = mean->value * exactly(static_cast<double>(times.items.size()));
  mean->text += " x " + std::to_string(times.items.size());
  view.footers.push_back({0, *mean});
  view.slack = kErrorOfSums;
  profile.roles.views.push_back(std::move(view));
}

void describe(Profile& profile) {
  guess_json_tables(profile);
  profile.roles.views.clear();
  profile.roles.assumptions.clear();
  for (const size_t table : tables_with(profile, {"command", "mean", "median"})) {
    for (Column& column : profile.roles.tables[table].columns) {
      if (!is_one_of(column.header, {"stddev", "user", "system"})) continue;
      set_quantity(column, Quantity::call_time, Unit::s);
    }
    // The median obeys what a mean does: it lies between the extremes.
    for (const std::string_view middle : {"mean", "median"}) {
      View view = make_view(profile, table,
                            {{Role::name, "command"},
                             {Role::minimum, "min", Unit::s},
                             {Role::average, middle, Unit::s},
                             {Role::maximum, "max", Unit::s},
                             {Role::deviation, "stddev", Unit::s}});
      view.slack = kErrorOfSums;
      profile.roles.views.push_back(std::move(view));
    }
  }
  for (const JsonRecord& result : records_in(member(*profile.document->tree, "results"), "/results"))
    add_runs(profile, result);
  vary_keys(profile, kVarying, {"stddev", "median", "user", "system", "memory_usage_byte"});
}

}  // namespace

Dialect entry() { return {.name = "hyperfine", .recognise = recognise, .describe = describe}; }

}  // namespace tracegold::dialect::hyperfine
