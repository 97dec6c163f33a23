// A dialect says what one profiler's output means. It describes; the rules judge.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "input/formats/format.hpp"
#include "model/profile.hpp"

namespace tracegold {

struct Dialect {
  std::string_view name;

  // From content alone, before anything is described.
  Confidence (*recognise)(const Profile& profile) = nullptr;

  // Fills in the roles. Called only where it is recognised or, for a dialect that the user names, `can_describe` holds.
  void (*describe)(Profile& profile) = nullptr;
  bool (*can_describe)(const Profile& profile) = nullptr;

  // For text that the general table readers cannot cut into cells.
  std::vector<RowLayout> layouts;

  // The events' arguments that its roles rest on. The rules are given no others.
  std::vector<std::string> argument_keys;
  // Puts lines that are printed in no set order into one, before text is compared.
  void (*tidy)(std::vector<TextLine>& lines) = nullptr;
  Knows knows = Knows::profiler;
};

const std::vector<Dialect>& dialects();
std::vector<std::string> dialect_names();

// Throws Stop where there is none.
const Dialect& dialect_named(std::string_view name);

}  // namespace tracegold
