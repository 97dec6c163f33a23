#include "testing/catch.hpp"
#include "testing/outputs.hpp"

namespace tracegold::testing {
namespace {

std::string rules_for(const std::string& cell) {
  return rules_of(check("Name,Time (ms)\nadd,5\nmul,7\nsub," + cell + "\n"));
}

TEST_CASE("number.unreadable warns of a garbled measurement, but not of a placeholder") {
  CHECK(rules_for("#DIV/0!") == "number.unreadable?");
  CHECK(rules_for("1.2.5") == "number.unreadable?");
  CHECK(rules_for("oops") == "number.unreadable?");
  for (const char* placeholder : {"N/A", "-", "", "<0.01", "skipped"}) CHECK(rules_for(placeholder).empty());
}

}  // namespace
}  // namespace tracegold::testing
