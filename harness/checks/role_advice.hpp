// Advice to declare roles. Each is a clause that says where they go, with text that works when it is pasted there.
#pragma once

#include <string>
#include <string_view>

#include "model/profile.hpp"

namespace tracegold {

// `give the output "roles": {MEMBERS} in its case`
std::string advise_roles(std::string_view members);

// The same for members of one table's entry in "tables".
std::string advise_table_roles(const Profile& profile, size_t table, std::string_view members);

// The same for one column's role, such as "none" or "time us".
std::string advise_column_role(const Profile& profile, size_t table, size_t column, std::string_view role);

// A sentence for times that are not readings of a clock during this run.
std::string advice_on_foreign_times();

}  // namespace tracegold
