#include "model/roles.hpp"

#include <array>

namespace tracegold {

std::string_view spell(Role role) {
  constexpr std::array<std::string_view, 16> kNames{
      "name",         "category", "rank",    "count", "time",        "self_time",     "total_time",   "average",
      "self_average", "minimum",  "maximum", "share", "total_share", "running_share", "running_time", "deviation"};
  return kNames.at(static_cast<size_t>(role));
}

std::optional<size_t> column_for(const View& view, Role role) {
  const auto found = view.columns.find(role);
  if (found == view.columns.end()) return std::nullopt;
  return found->second;
}

std::optional<size_t> share_basis(const View& view) {
  for (const Role role : {Role::self_time, Role::time, Role::total_time}) {
    if (const auto column = column_for(view, role)) return column;
  }
  return std::nullopt;
}

KeyRole role_of_key(const Roles& roles, std::string_view key) {
  const auto found = roles.keys.find(key);
  return found == roles.keys.end() ? KeyRole{} : found->second;
}

std::vector<std::string> masked_keys(const Roles& roles) {
  std::vector<std::string> keys;
  for (const auto& [key, role] : roles.keys) {
    if (role.is_masked()) keys.push_back(key);
  }
  return keys;
}

}  // namespace tracegold
