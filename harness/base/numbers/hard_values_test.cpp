#include "base/numbers/hard_values.hpp"

#include <algorithm>

#include "testing/catch.hpp"

namespace tracegold::testing {
namespace {

TEST_CASE("hard values follow their seed and hold the boundaries") {
  CHECK(hard_doubles(1) == hard_doubles(1));
  CHECK(hard_doubles(1) != hard_doubles(2));
  CHECK(std::ranges::count(hard_integers(2), "9007199254740993") == 1);
  CHECK(std::ranges::count(hard_integers(2), "9223372036854775807") == 1);
}

}  // namespace
}  // namespace tracegold::testing
