// Python's cProfile, as pstats prints it. For a recursive function, ncalls is "all/primitive".
#include "input/dialects/describe.hpp"

namespace tracegold::dialect::cprofile {
namespace {

std::vector<size_t> function_tables(const Profile& profile) {
  return tables_with(profile, {"ncalls", "primitive calls", "tottime"});
}

void describe_table(Profile& profile, size_t index) {
  View own = make_view(profile, index,
                       {{Role::name, "function"},
                        {Role::count, "ncalls"},
                        {Role::self_time, "tottime", Unit::s},
                        {Role::self_average, "tottime percall", Unit::s},
                        {Role::total_time, "cumtime", Unit::s}});
  // The second percall divides by primitive calls, which are printed only where they differ.
  View plain = make_view(profile, index,
                         {{Role::name, "function"},
                          {Role::count, "ncalls"},
                          {Role::total_time, "cumtime", Unit::s},
                          {Role::average, "cumtime percall", Unit::s}});
  View recursive = plain;
  const DescribedTable& table = profile.roles.tables[index];
  set_role(profile, recursive, Role::count, *find_column(table, "primitive calls"), Unit::none);
  std::erase_if(plain.rows, [&](size_t row) { return reading(profile, recursive, row, Role::count).has_value(); });
  profile.roles.views.insert(profile.roles.views.end(), {own, plain, recursive});
}

void describe(Profile& profile) {
  for (const size_t table : function_tables(profile)) describe_table(profile, table);
  for (const TextLine& line : profile.document->text.lines) {
    if (line.text.starts_with("List reduced from"))
      profile.roles.shape.unstable = "the list is cut to its top rows, which come and go";
  }
  profile.roles.shape.varying_lines = {
      Pattern(R"(\w{3} \w{3} +\d+ [\d:]{8} \d{4} .*)")};  // the date of a saved profile
}

}  // namespace

Dialect entry() {
  // Wide numbers push the later cells to the right, so positions say nothing. A row with no calls has neither percall.
  const RowLayout layout{
      Pattern(R"((?i)^\s*ncalls\s+tottime\s+percall\s+cumtime\s+percall\s+filename(?::lineno\(function\))?\s*$)"),
      Pattern(R"(^\s*(\d+)(?:/(\d+))?\s+(\S+)\s+(?:(\S+)\s+)?([^\s{<]\S*)\s+(?:(-?[\d.]+|nan|inf)\s+)?(\S.*)$)"),
      {"ncalls", "primitive calls", "tottime", "tottime percall", "cumtime", "cumtime percall", "function"}};
  return {.name = "cprofile",
          .recognise = [](const Profile& profile) { return likely_if(!function_tables(profile).empty()); },
          .describe = describe,
          .layouts = {layout}};
}

}  // namespace tracegold::dialect::cprofile
