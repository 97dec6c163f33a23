// A dialect says what one profiler's output means. It describes; the rules judge.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/profile.hpp"
#include "read/table_scan.hpp"

namespace tracegold {

struct Dialect {
  std::string_view name;

  // From content alone. For a large trace this may see only its first events.
  bool (*recognise)(const Profile& profile) = nullptr;

  // Fills in the roles. Called only where `recognise` or, for a dialect that the user names, `can_describe` holds.
  void (*describe)(Profile& profile) = nullptr;
  bool (*can_describe)(const Profile& profile) = nullptr;

  // For text that the general table readers cannot cut into cells.
  std::vector<RowLayout> layouts;

  // Puts lines that are printed in no set order into one, before text is compared.
  void (*tidy)(Text& text) = nullptr;
};

// In the order in which they are tried.
const std::vector<Dialect>& dialects();
std::vector<std::string> dialect_names();

// Throws Stop where there is none.
const Dialect& dialect_named(std::string_view name);

}  // namespace tracegold
