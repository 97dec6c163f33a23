// gprof's flat profile. Its header has two lines, and names the unit of the per-call columns.
#include "base/text/strings.hpp"
#include "input/dialects/describe.hpp"

namespace tracegold::dialect::gprof {
namespace {

// gprof's own scaling is off: it prints 100.17 % for a single function. Other builds reach about 101.5.
constexpr double kScalingError = 0.02;

std::vector<size_t> flat_profiles(const Profile& profile) {
  return tables_with(profile, {"% time", "cumulative seconds", "self seconds"});
}

// The prefix is any of SI's; "T" appears where no time was sampled.
Unit per_call_unit(const DescribedTable& table, size_t column) {
  const std::string header = lower_case(table.columns[column].header);
  return parse_unit(split(split(header, ' ').back(), '/').front()).value_or(Unit::none);
}

void describe(Profile& profile) {
  constexpr size_t kSelfPerCall = 4;
  constexpr size_t kTotalPerCall = 5;
  for (const size_t index : flat_profiles(profile)) {
    View view = make_view(profile, index,
                          {{Role::name, "name"},
                           {Role::share, "% time", Unit::percent},
                           {Role::count, "calls"},
                           {Role::running_time, "cumulative seconds", Unit::s},
                           {Role::self_time, "self seconds", Unit::s}});
    const DescribedTable& table = profile.roles.tables[index];
    if (table.columns.size() > kTotalPerCall && per_call_unit(table, kSelfPerCall) != Unit::none &&
        per_call_unit(table, kTotalPerCall) != Unit::none) {
      set_role(profile, view, Role::self_average, kSelfPerCall, per_call_unit(table, kSelfPerCall));
      set_role(profile, view, Role::average, kTotalPerCall, per_call_unit(table, kTotalPerCall));
    }
    view.slack = kScalingError;
    if (const auto self = column_for(view, Role::self_time); self && profile.roles.views.empty())
      profile.roles.shape.samples = {0, "time", middle(column_sum(profile, view, *self)) * kUsualSamplesInASecond};
    profile.roles.views.push_back(std::move(view));
  }
  profile.roles.shape.varying_lines = {Pattern("no time accumulated")};
}

}  // namespace

Dialect entry() {
  const RowLayout layout{
      Pattern(R"((?i)^\s*time\s+seconds\s+seconds\s+calls\s+(\S+)/call\s+(\S+)/call\s+name\s*$)"),
      Pattern(R"(^\s*(-?[\d.,]+|-?nan|inf)\s+(-?[\d.,]+)\s+(-?[\d.,]+)\s+(?:(\d+)\s+(\S+)\s+(\S+)\s+)?(\S.*)$)"),
      {"% time", "cumulative seconds", "self seconds", "calls", "self $1/call", "total $2/call", "name"}};

  return {.name = "gprof",
          .recognise = [](const Profile& profile) { return likely_if(!flat_profiles(profile).empty()); },
          .describe = describe,
          .layouts = {layout}};
}

}  // namespace tracegold::dialect::gprof
