// When two written numbers are the same number. docs/goldens.md gives the definition and its reasons.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "base/numbers/decimal.hpp"

namespace tracegold {

// Equal in decimal value, or two faithful spellings of one double.
bool same_number(const Decimal& a, const Decimal& b);

// The shortest form of a double that the number faithfully spells with more than 15 digits; else the number itself.
Decimal simplest_form(const Decimal& value);

// For hashing: equal only for numbers that are the same, and for nearly all of those.
std::string canonical_spelling(const Decimal& value);

// How many doubles apart; nothing where either is outside a double's range.
std::optional<std::uint64_t> ulps_between(const Decimal& a, const Decimal& b);

// Meeting any one of the bounds that are set is enough.
struct Tolerance {
  std::optional<Decimal> absolute;
  std::optional<Decimal> relative;  // to the expected value
  std::optional<std::uint64_t> ulps;
};

bool within(const Tolerance& tolerance, const Decimal& expected, const Decimal& actual);

}  // namespace tracegold
