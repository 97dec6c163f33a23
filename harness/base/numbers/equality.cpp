#include "base/numbers/equality.hpp"

#include <bit>
#include <charconv>
#include <cmath>

namespace tracegold {
namespace {

bool spells(const Decimal& written, double value) {
  if (!std::isfinite(value)) return false;
  if (compare(written, shortest_decimal(value)) == 0) return true;
  if (written.digits.empty()) return false;
  const int digits = static_cast<int>(written.digits.size()) + written.exponent - written.last_place;
  constexpr size_t kSignPointAndExponent = 10;
  std::string text(static_cast<size_t>(digits) + kSignPointAndExponent, '\0');
  const char* end =
      std::to_chars(text.data(), text.data() + text.size(), value, std::chars_format::scientific, digits - 1).ptr;
  text.resize(static_cast<size_t>(end - text.data()));
  return compare(written, parse_decimal(text).value()) == 0;
}

// Doubles in order, as consecutive integers.
std::uint64_t position(double value) {
  constexpr std::uint64_t kMiddle = std::uint64_t{1} << 63;
  const auto size = std::bit_cast<std::uint64_t>(std::fabs(value));
  return value < 0 ? kMiddle - size : kMiddle + size;
}

}  // namespace

bool same_number(const Decimal& a, const Decimal& b) {
  if (compare(a, b) == 0) return true;
  if (a.plain_integer && b.plain_integer) return false;
  const double value = to_double(a);
  return value == to_double(b) && spells(a, value) && spells(b, value);
}

Decimal simplest_form(const Decimal& value) {
  constexpr size_t kDigitsEveryDoubleKeeps = 15;
  if (value.plain_integer || value.digits.size() <= kDigitsEveryDoubleKeeps) return value;
  const double nearest = to_double(value);
  return spells(value, nearest) ? shortest_decimal(nearest) : value;
}

// A value that spells no double is never the shortest form of one, so it cannot meet a simplified number.
std::string canonical_spelling(const Decimal& value) { return to_string(simplest_form(value)); }

std::optional<std::uint64_t> ulps_between(const Decimal& a, const Decimal& b) {
  const double first = to_double(a);
  const double second = to_double(b);
  if (!std::isfinite(first) || !std::isfinite(second)) return std::nullopt;
  return first < second ? position(second) - position(first) : position(first) - position(second);
}

bool within(const Tolerance& tolerance, const Decimal& expected, const Decimal& actual) {
  const Decimal gap = magnitude(subtract(actual, expected));
  if (tolerance.absolute && compare(gap, *tolerance.absolute) <= 0) return true;
  if (tolerance.relative && compare(gap, multiply(*tolerance.relative, magnitude(expected))) <= 0) return true;
  const auto ulps = ulps_between(expected, actual);
  return tolerance.ulps && ulps && *ulps <= *tolerance.ulps;
}

}  // namespace tracegold
