#include "testing/catch.hpp"
#include "testing/outputs.hpp"

namespace tracegold::testing {
namespace {

const std::string kSkipped =
    R"({"name": "a", "run_name": "a", "real_time": 0, "time_unit": "us", "skipped": true, "skip_message": "busy"})";

TEST_CASE("a skipped repetition is not in Google Benchmark's mean") {
  const std::string report = R"({"context": {}, "benchmarks": [)" + kSkipped + R"(,
    {"name": "a", "run_name": "a", "real_time": 4, "time_unit": "us"},
    {"name": "a_mean", "run_name": "a", "run_type": "aggregate", "aggregate_name": "mean", "real_time": 4, "time_unit": "us"}]})";
  CHECK(rules_of(check_by(Rule::table_arithmetic, report)).empty());
  CHECK(rules_of(check(edited(report, "true", "false"))) == "table.arithmetic");
}

TEST_CASE("a report in which no benchmark ran says so") {
  const Findings findings = check(R"({"context": {}, "benchmarks": [)" + kSkipped + "]}");
  CHECK(rules_of(findings) == "trace.empty");
  CHECK_HAS(messages_of(findings), "busy");
}

TEST_CASE("hyperfine's mean is that of its times") {
  const std::string report = R"({"results": [{"command": "nap", "mean": 0.020, "stddev": null, "median": 0.019,
    "user": 0.001, "system": 0.0, "min": 0.012, "max": 0.029, "times": [0.012, 0.019, 0.029]}]})";
  CHECK(rules_of(check(report)).empty());
  CHECK(rules_of(check(edited(report, "0.020", "0.025"))) == "table.arithmetic");
}

TEST_CASE("two of Google Benchmark's benchmarks with one name have a mean each") {
  const std::string first = R"({"name": "a", "run_name": "a", "real_time": 10, "time_unit": "us"},
    {"name": "a", "run_name": "a", "real_time": 30, "time_unit": "us"},
    {"name": "a_mean", "run_name": "a", "run_type": "aggregate", "aggregate_name": "mean", "real_time": 20, "time_unit": "us"})";
  const std::string report =
      R"({"context": {}, "benchmarks": [)" + first + "," + edited(edited(first, "30", "70"), "20", "40") + "]}";
  CHECK(rules_of(check_by(Rule::table_arithmetic, report)).empty());
  CHECK(rules_of(check(edited(report, "40", "45"))) == "table.arithmetic");
}

}  // namespace
}  // namespace tracegold::testing
