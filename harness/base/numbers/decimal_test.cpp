#include "base/numbers/decimal.hpp"
#include "testing/catch.hpp"

namespace tracegold::testing {
namespace {

Decimal number(std::string_view text) { return parse_decimal(text).value(); }

TEST_CASE("a decimal has one spelling for each value") {
  CHECK(to_string(number("1.50e3")) == "1500");
  CHECK(to_string(number("-000.0120")) == "-0.012");
  CHECK(to_string(number("-0.0")) == "0");
  CHECK(to_string(number("12e100")) == "1.2e101");
  CHECK(number("1.50").last_place == -2);
}

TEST_CASE("only plain decimals are numbers") {
  const std::string text = GENERATE("", "-", ".", "1e", "1,5", "0x10", "1 ", "nan", "1e100000", "--1");
  CHECK_FALSE(parse_decimal(text).has_value());
}

TEST_CASE("the nearest integer rounds halves away from zero, and stops at the most") {
  const auto nearest = [](std::string_view text) { return static_cast<int>(nearest_integer(number(text), 1000)); };
  CHECK(nearest("2.5") == 3);
  CHECK(nearest("-2.5") == -3);
  CHECK(nearest("2.49999") == 2);
  CHECK(nearest("0.05") == 0);
  CHECK(nearest("9.9e2") == 990);
  CHECK(nearest("999.5") == 1000);
  CHECK(nearest("-1e9999") == -1000);
}

TEST_CASE("decimal arithmetic loses no digit") {
  CHECK(to_string(subtract(number("1712195495505582.124"), number("1712195495505582.123"))) == "0.001");
  CHECK(to_string(multiply(number("-9007199254740993"), number("0.1"))) == "-900719925474099.3");
  CHECK(compare(number("-2"), number("-10")) > 0);
  CHECK(compare(number("0.999"), number("1")) < 0);
}

}  // namespace
}  // namespace tracegold::testing
