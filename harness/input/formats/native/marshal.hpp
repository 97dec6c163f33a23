// Python's marshal, of every version, as far as statistics use it.
#pragma once

#include <string_view>

#include "model/limits.hpp"
#include "model/tree/value.hpp"

namespace tracegold {

// The bit of a type's byte which says that the object may be referred to later.
constexpr unsigned kMarshalReferable = 0x80;

// Tuples and lists are arrays. A dictionary's keys can be anything, so it is an object whose items are its keys and
// values in turn. Throws Stop for malformed bytes and past a limit.
Value read_marshal(std::string_view bytes, const Limits& limits);

}  // namespace tracegold
