#include "base/numbers/equality.hpp"

#include <fmt/format.h>

#include <bit>
#include <cmath>
#include <random>

#include "base/text/strings.hpp"
#include "testing/catch.hpp"

namespace tracegold::testing {
namespace {

Decimal number(std::string_view text) { return parse_decimal(text).value(); }
bool same(std::string_view a, std::string_view b) { return same_number(number(a), number(b)); }

TEST_CASE("numbers are equal by value, or as faithful spellings of one double") {
  CHECK(same("1500", "1.50e3"));
  CHECK(same("694.911", "694.91099999999994"));
  CHECK(same("0", "-0.0"));
}

TEST_CASE("numbers that only a double would confuse differ") {
  CHECK_FALSE(same("1712195495505582.123", "1712195495505582.124"));
  CHECK_FALSE(same("9007199254740993", "9007199254740992"));
  CHECK_FALSE(same("694.911", "694.91099999999995"));
  CHECK_FALSE(same("1e-400", "0"));
  CHECK_FALSE(same("1e400", "2e400"));
}

TEST_CASE("a million doubles equal their spellings and differ from their neighbours") {
  std::mt19937_64 random(1);
  std::vector<std::string> wrong;
  for (int tried = 0; tried < 1'000'000;) {
    // Half are of any size, and half like a profiler's times.
    const double value =
        tried % 2 == 0 ? std::bit_cast<double>(random()) : static_cast<double>(random() >> 11) * 0x1p-30;
    const double next = std::nextafter(value, 0.0);
    if (!std::isfinite(value) || value == next) continue;
    ++tried;
    const Decimal shortest =
        number(fmt::format("{:}", value).append(std::fabs(value) < 1e16 && value == std::trunc(value) ? ".0" : ""));
    const Decimal long_form = number(fmt::format("{:.16e}", value));
    const bool holds = same_number(shortest, long_form) && !same_number(shortest, shortest_decimal(next)) &&
                       !same_number(long_form, number(fmt::format("{:.16e}", next)));
    if (!holds && wrong.size() < 10) wrong.push_back(fmt::format("{}", value));
  }
  CHECK(join(wrong, " ").empty());
}

TEST_CASE("a tolerance holds up to its bound and not past it") {
  CHECK(within({.absolute = number("0.001")}, number("1712195495505582.123"), number("1712195495505582.124")));
  CHECK_FALSE(within({.absolute = number("0.001")}, number("1712195495505582.123"), number("1712195495505582.125")));
  CHECK(within({.relative = number("0.05")}, number("-200"), number("-210")));
  CHECK_FALSE(within({.relative = number("0.05")}, number("-200"), number("-210.0001")));
  CHECK(within({.ulps = 1}, number("1"), number("1.0000000000000002")));
  CHECK_FALSE(within({.ulps = 1}, number("1"), number("1.0000000000000004")));
  CHECK(ulps_between(number("-5e-324"), number("5e-324")) == 2U);
}

}  // namespace
}  // namespace tracegold::testing
