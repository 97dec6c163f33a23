// Exact decimal numbers that remember how they were written.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace tracegold {

// The value is digits x 10^exponent. Zero has no digits.
struct Decimal {
  bool negative = false;
  std::string digits;  // no leading or trailing zeros
  int exponent = 0;
  int last_place = 0;          // power of ten of the last digit written: -2 for "1.50"
  bool plain_integer = false;  // written with neither point nor exponent
};

// Exact arithmetic costs memory in proportion to the exponent, so larger ones are not numbers.
constexpr int kLargestExponent = 99'999;

// Accepts a sign, digits with an optional point, and an optional exponent; nothing else.
std::optional<Decimal> parse_decimal(std::string_view text);

// Negative, zero or positive as a is below, equal to or above b.
int compare(const Decimal& a, const Decimal& b);

Decimal times_power_of_ten(Decimal value, int power);
Decimal magnitude(Decimal value);
Decimal subtract(const Decimal& a, const Decimal& b);
Decimal multiply(const Decimal& a, const Decimal& b);

// One spelling per value.
std::string to_string(const Decimal& value);

__extension__ using Int128 = __int128;

// Rounds to the nearest whole number, halves away from zero. One whose size is `most` or more gives that.
Int128 nearest_integer(const Decimal& value, Int128 most);

// Correctly rounded; infinite or zero where the value is outside a double's range.
double to_double(const Decimal& value);

// The shortest decimal that parses to the (finite) double.
Decimal shortest_decimal(double value);

// nan, inf and their spellings in C, Python, JavaScript and Windows.
bool is_non_finite(std::string_view text);

}  // namespace tracegold
