// The golden of a binary format is tracegold's own rendering, so it says which version of that it is.
#pragma once

#include <string>

#include "model/golden_header.hpp"
#include "model/tree/value.hpp"

namespace tracegold {

inline void stamp_version(Value& object, GoldenVersion version) {
  add(object, std::string(kVersionKey), make_number(std::to_string(static_cast<int>(version))));
}

}  // namespace tracegold
