// What a stack weighs: samples, time, bytes or objects, held exactly to twelve decimals of its unit.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/numbers/time.hpp"

namespace tracegold {

struct Weight {
  Int128 trillionths = 0;

  friend constexpr auto operator<=>(Weight, Weight) = default;
  friend constexpr Weight operator+(Weight a, Weight b) { return {a.trillionths + b.trillionths}; }
  friend constexpr Weight operator-(Weight a, Weight b) { return {a.trillionths - b.trillionths}; }
  constexpr Weight& operator+=(Weight more) { return *this = *this + more; }
};

constexpr Weight whole_weight(Int128 units) { return {units * 1'000'000'000'000}; }

// Anything from here on is a sentinel rather than a measurement: 2^62 ns are 146 years.
constexpr Weight kImpossibleWeight = whole_weight(Int128{1} << 62);

// For shares and statistics, never for equality.
constexpr double approximately(Weight weight) { return static_cast<double>(weight.trillionths) / 1e12; }

// Nothing for text that is no finite number. A larger one than kImpossibleWeight is held as that.
std::optional<Weight> parse_weight(std::string_view number);

// Exactly.
std::string to_string(Weight weight);

}  // namespace tracegold
