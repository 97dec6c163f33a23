// Text that belongs to this machine or its user: paths and secrets. Goldens and reports have names in their place.
#pragma once

#include <string>
#include <vector>

#include "base/text/pattern.hpp"
#include "suite/suite.hpp"

namespace tracegold {

struct LocalValue {
  std::string text;
  std::string placeholder;  // "${case}"
};

// The values of --var and of the environment that are secrets, by their name or by their look.
std::vector<LocalValue> secrets_of(const Variables& variables);
// The variables that are absolute paths, and the home folder.
std::vector<LocalValue> paths_of(const Variables& variables);

// The longest come first, so that a folder does not take a part of one inside it.
std::vector<Rewrite> rewrites_for(std::vector<LocalValue> values);

}  // namespace tracegold
