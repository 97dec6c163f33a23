#include "testing/catch.hpp"
#include "testing/outputs.hpp"

namespace tracegold::testing {
namespace {

std::string report_with(const std::string& percent) {
  return R"x({"device_metrics": {"cpu0": {"Duration (us)": {"microseconds": 30000.0}}},
      "calls": [{"Name": {"string": "add"}, "Duration (us)": {"microseconds": 1.0}, "Percent": {"percent": )x" +
         percent + "}}]}";
}

TEST_CASE("number.precision fires on six decimals, but not on seventeen or on the shortest form") {
  CHECK(rules_of(check(report_with("0.003333"))) == "number.precision");
  CHECK_HAS(messages_of(check(report_with("0.003333"))), "at most 6 decimals");
  CHECK(rules_of(check_by(Rule::number_precision, report_with("0.00333333333333333"))).empty());
  CHECK(rules_of(check_by(Rule::number_precision, report_with("0.0033333333333333335"))).empty());
}

TEST_CASE("number.precision leaves a table's rounding alone") {
  CHECK(
      rules_of(check_by(Rule::table_arithmetic, "Name,Time (us),Percent\nadd,1,33.333333\nmul,2,66.666667\n")).empty());
}

}  // namespace
}  // namespace tracegold::testing
