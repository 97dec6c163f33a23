// The task summary of TVM's MetaSchedule tuner, alone or repeated in a log.
#include "input/dialects/describe.hpp"

namespace tracegold::dialect::tvm_meta_schedule {
namespace {

std::vector<size_t> summaries(const Profile& profile) {
  return tables_with(profile, {"Name", "FLOP", "Weight", "Latency (us)", "Trials"});
}

std::optional<size_t> either_column(const DescribedTable& table, std::string_view header,
                                    std::string_view in_notebooks) {
  const auto column = find_column(table, header);
  return column ? column : find_column(table, in_notebooks);
}

void describe_summary(Profile& profile, size_t index) {
  View view = make_view(profile, index,
                        {{Role::name, "Name"}, {Role::count, "Trials"}, {Role::time, "Latency (us)", Unit::us}});
  DescribedTable& table = profile.roles.tables[index];
  const size_t latency = view.columns[Role::time];
  const size_t weight = *find_column(table, "Weight");
  const size_t flop = *find_column(table, "FLOP");
  table.columns[latency].quantity = Quantity::call_time;
  table.columns[weight].truncated = table.columns[flop].truncated = true;
  // The footer leaves out tasks that have no result, their trials too.
  std::erase_if(view.rows, [&](size_t row) { return !table.rows[row].cells[latency].is_number; });
  if (const auto trials = footer_figure(profile, index, "Total trials"))
    view.footers.push_back({view.columns[Role::count], *trials});
  if (const auto weighted = either_column(table, "Weighted Latency (us)", "Wtd. Latency")) {
    set_quantity(table.columns[*weighted], Quantity::time, Unit::us);
    view.products.push_back({latency, weight, *weighted});
    if (const auto total = footer_figure(profile, index, "Total latency (us)"))
      view.footers.push_back({*weighted, *total});
  }
  if (const auto speed = either_column(table, "Speed (GFLOPS)", "GFLOPS")) {
    constexpr double kGiga = 1e9;
    set_quantity(table.columns[*speed], Quantity::ratio);
    view.products.push_back({*speed, latency, flop, kGiga});
  }
  profile.roles.views.push_back(std::move(view));
}

void describe(Profile& profile) {
  for (const size_t table : summaries(profile)) describe_summary(profile, table);
}

}  // namespace

Dialect entry() {
  return {"tvm-meta-schedule", [](const Profile& profile) { return likely_if(!summaries(profile).empty()); }, describe};
}

}  // namespace tracegold::dialect::tvm_meta_schedule
