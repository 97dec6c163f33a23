#include "checks/role_advice.hpp"

#include <fmt/format.h>

namespace tracegold {

std::string advise_roles(std::string_view members) {
  return fmt::format(R"(give the output "roles": {{{}}} in its case)", members);
}

std::string advise_table_roles(const Profile& profile, size_t table, std::string_view members) {
  const std::string at = profile.roles.tables.size() > 1 ? fmt::format(R"("at": {}, )", table + 1) : "";
  return advise_roles(fmt::format(R"("tables": [{{{}{}}}])", at, members));
}

std::string advise_column_role(const Profile& profile, size_t table, size_t column, std::string_view role) {
  const std::string& header = profile.roles.tables[table].columns[column].header;
  return advise_table_roles(profile, table, fmt::format(R"("columns": {{{}: "{}"}})", json_string(header), role));
}

std::string advice_on_foreign_times() {
  return fmt::format("If the file was recorded earlier or its clock is made up, {}.",
                     advise_roles(R"("clock": "unknown")"));
}

}  // namespace tracegold
