// XProf's OpMetricsDb as proto3 JSON. With an IDLE entry its self times add up to the total time; without one, the
// total time has been set to the op time.

#include "input/dialects/describe.hpp"
#include "input/json/json_tables.hpp"

namespace tracegold::dialect::xprof_op_metrics {
namespace {

void describe(Profile& profile) {
  const bool camel = has_key(profile, "metricsDb");
  const auto key = [&](const char* in_camel_case, const char* in_snake_case) {
    return std::string(camel ? in_camel_case : in_snake_case);
  };
  const auto figure = [&](const std::string& name) {
    return json_figure(member(*profile.document->tree, name), Unit::ps, "/" + name);
  };
  const std::string entries = key("metricsDb", "metrics_db");
  add_table(profile, table_of_records(records_in(member(*profile.document->tree, entries), "/" + entries)));
  profile.roles.tables[0].exact = true;

  View all = make_view(profile, 0,
                       {{Role::name, "name"},
                        {Role::category, "category"},
                        {Role::count, "occurrences"},
                        {Role::self_time, key("selfTimePs", "self_time_ps"), Unit::ps},
                        {Role::total_time, key("timePs", "time_ps"), Unit::ps},
                        {Role::minimum, key("minTimePs", "min_time_ps"), Unit::ps}});
  View operations{.rows = all.rows};
  std::erase_if(operations.rows, [&](size_t row) { return is_pseudo_op(profile, all, row); });
  const auto op_time = figure(key("totalOpTimePs", "total_op_time_ps"));
  if (op_time && column_for(all, Role::self_time))
    operations.footers.push_back({all.columns[Role::self_time], *op_time});
  all.title = "op metrics";
  all.total = figure(key("totalTimePs", "total_time_ps"));
  all.complete = true;
  all.idle = operations.rows.size() == all.rows.size() ? Idle::excluded : Idle::included;
  profile.roles.views = {std::move(all), std::move(operations)};
  profile.roles.shape.tables_say_all = true;
}

}  // namespace

Dialect entry() {
  return {
      "xprof-op-metrics",
      [](const Profile& profile) { return likely_if(has_key(profile, "metricsDb") || has_key(profile, "metrics_db")); },
      describe};
}

}  // namespace tracegold::dialect::xprof_op_metrics
