#include "base/numbers/time.hpp"
#include "testing/catch.hpp"

namespace tracegold::testing {
namespace {

TEST_CASE("an epoch keeps every nanosecond") {
  const Time time = parse_time("1712195495505582.123", Unit::us).value();
  CHECK(spell_in(time, Unit::ns) == "1712195495505582123");
  CHECK(spell_in(parse_time("1.712195495505582123e15", Unit::us).value() - time, Unit::ps) == "0");
  CHECK(spell_in(parse_time("-0.0000005", Unit::us).value(), Unit::ps) == "-1");
}

TEST_CASE("a duration needs its unit") {
  CHECK(spell(parse_duration("20ms").value()) == "20 ms");
  CHECK(spell(parse_duration("1.5 min").value()) == "1.5 min");
  CHECK(spell(parse_duration("7µs").value()) == "7 us");
  CHECK_FALSE(parse_duration("20").has_value());
  CHECK_FALSE(parse_duration("20 KB").has_value());
}

}  // namespace
}  // namespace tracegold::testing
