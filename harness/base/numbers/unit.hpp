// The units that profilers print beside numbers.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "base/numbers/decimal.hpp"

namespace tracegold {

enum class Unit : std::uint8_t { none, ps, ns, us, ms, s, min, h, percent, byte, kilobyte, megabyte, gigabyte };
enum class Dimension : std::uint8_t { none, time, share, memory };

std::optional<Unit> parse_unit(std::string_view text);
std::string_view symbol(Unit unit);
Dimension dimension(Unit unit);

// The size of a unit in the base of its dimension: seconds, a fraction of one, or bytes.
double size_of(Unit unit);

struct Amount {
  Decimal number;
  Unit unit = Unit::none;
};

// A decimal with an optional unit: "1.5ms", "12 KB", "7".
std::optional<Amount> parse_amount(std::string_view text);

// "nan", "-inf", "nan%", "infus".
bool is_non_finite_amount(std::string_view text);

// Exact. An amount in the base unit is returned as written.
Decimal in_base_unit(const Amount& amount);

// The number of `amount` in `unit`, where both are times a power of ten apart or are in one unit.
std::optional<Decimal> convert(const Amount& amount, Unit unit);

}  // namespace tracegold
