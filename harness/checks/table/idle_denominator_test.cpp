#include "testing/catch.hpp"
#include "testing/outputs.hpp"

namespace tracegold::testing {
namespace {

const std::string kShort = "Rank,Operation,Self time (us),Share (%)\n1,matmul,500.0,50.0\n2,relu,300.0,30.0\n";

std::string limited_to(int rows) {
  return R"({"roles": {"tables": [{"idle": "excluded", "row_limit": )" + std::to_string(rows) + "}]}}";
}

TEST_CASE("idle.denominator fires where a complete list falls short of the whole") {
  CHECK(rules_of(check(kShort, limited_to(10))) == "idle.denominator");
  CHECK_HAS(messages_of(check(kShort, limited_to(10))), "its 2 rows add up to 80 %");
  CHECK(rules_of(check_by(Rule::idle_denominator, edited(edited(kShort, "50.0\n", "62.5\n"), "30.0\n", "37.5\n"),
                          limited_to(10)))
            .empty());
}

TEST_CASE("idle.denominator is quiet on a list that is cut off") {
  CHECK(rules_of(check_by(Rule::idle_denominator, kShort, limited_to(2))).empty());
  CHECK(rules_of(check_by(Rule::idle_row, kShort)).empty());
}

TEST_CASE("idle.denominator does not claim to have looked at a table without shares") {
  CHECK(inspected(kShort, limited_to(10)).inspection.coverage.contains("idle.denominator"));
  CHECK_FALSE(inspected("Operation,Self time (us)\nmatmul,5\n", limited_to(10))
                  .inspection.coverage.contains("idle.denominator"));
}

}  // namespace
}  // namespace tracegold::testing
