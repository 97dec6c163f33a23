// 64-bit fingerprints. They never leave the process, so they need not be the same on every machine.
#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

namespace tracegold {

using Hash = std::uint64_t;
static_assert(sizeof(size_t) == sizeof(Hash), "equal fingerprints are taken for equal values, which needs 64 bits");

inline Hash hash_of(std::string_view text) { return std::hash<std::string_view>{}(text); }

// Depends on the order of its arguments, and spreads bits well enough for results to be added up.
constexpr Hash combine(Hash seed, Hash next) {
  Hash mixed = (seed ^ 0x9e3779b97f4a7c15) * 0xbf58476d1ce4e5b9;
  mixed = ((mixed ^ mixed >> 32) + next) * 0x94d049bb133111eb;
  return mixed ^ mixed >> 29;
}

}  // namespace tracegold
