#include "model/table/table.hpp"

#include <cmath>
#include <limits>

#include "testing/catch.hpp"

namespace tracegold::testing {
namespace {

TEST_CASE("a cell gives the nearest double of its number, however that is written") {
  CHECK(make_cell("694.91099999999994ms").value() == 694.911);
  CHECK(make_cell("+1.5 KB").value() == 1.5);
  CHECK(make_cell("-.25e2%").value() == -25);
  CHECK(make_cell("-1e400").value() == -std::numeric_limits<double>::infinity());
  CHECK(make_cell("1e-400").value() == 0);
  CHECK(std::signbit(make_cell("-0.0").value()));
}

TEST_CASE("a cell that only starts like a number has no value") {
  for (const char* text : {"12 monkeys", "007", "1.2.3", "inf", ""}) {
    INFO(text);
    CHECK(make_cell(text).value() == 0);
  }
}

TEST_CASE("a cell keeps the place of its last digit at the largest exponents") {
  CHECK(int{make_cell("1.50").last_place} == -2);
  CHECK(int{make_cell("1e99999").last_place} == 99'999);
  CHECK(int{make_cell("1.5e-99999").last_place} == -100'000);
}

}  // namespace
}  // namespace tracegold::testing
