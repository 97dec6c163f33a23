// Apart from decimal.cpp because Boost.Multiprecision is slow to compile.
#include <algorithm>
#include <boost/multiprecision/cpp_int.hpp>

#include "base/numbers/decimal.hpp"

namespace tracegold {
namespace {

using Integer = boost::multiprecision::number<boost::multiprecision::cpp_int_backend<>, boost::multiprecision::et_off>;

Integer in_units_of(const Decimal& value, int exponent) {
  if (value.digits.empty()) return 0;
  const Integer size = Integer(value.digits) * pow(Integer(10), static_cast<unsigned>(value.exponent - exponent));
  return value.negative ? -size : size;
}

Decimal from_units(const Integer& units, int exponent) {
  return times_power_of_ten(parse_decimal(units.str()).value(), exponent);
}

}  // namespace

Decimal subtract(const Decimal& a, const Decimal& b) {
  const int exponent = std::min(a.exponent, b.exponent);
  return from_units(in_units_of(a, exponent) - in_units_of(b, exponent), exponent);
}

Decimal multiply(const Decimal& a, const Decimal& b) {
  return from_units(in_units_of(a, a.exponent) * in_units_of(b, b.exponent), a.exponent + b.exponent);
}

}  // namespace tracegold
