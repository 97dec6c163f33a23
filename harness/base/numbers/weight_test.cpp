#include "base/numbers/weight.hpp"

#include "testing/catch.hpp"

namespace tracegold {
namespace {

TEST_CASE("a weight is held exactly, up to what only a sentinel reaches") {
  for (const std::string text : {"0", "120", "-3", "0.25", "-0.000000000001", "4611686018427387903"})
    CHECK(to_string(parse_weight(text).value()) == text);
  CHECK(to_string(parse_weight("0.1").value() + parse_weight("2e-1").value()) == "0.3");
  CHECK(to_string(parse_weight("0.0099999999999999").value()) == "0.01");
  CHECK(to_string(parse_weight("0e100").value()) == "0");
  CHECK(parse_weight("18446744073709551615") == kImpossibleWeight);
  CHECK(parse_weight("-1e300") == Weight{} - kImpossibleWeight);
  CHECK_FALSE(parse_weight("nan"));
}

}  // namespace
}  // namespace tracegold
