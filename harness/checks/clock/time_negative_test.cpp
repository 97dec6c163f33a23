#include "testing/catch.hpp"
#include "testing/outputs.hpp"

namespace tracegold::testing {
namespace {

TEST_CASE("time.negative fires below zero, not at it") {
  CHECK(rules_of(check(trace_of({span("a", "5", "-0.001")}))) == "time.negative");
  CHECK(rules_of(check_by(Rule::time_negative, trace_of({span("a", "5", "0")}))).empty());
}

TEST_CASE("time.negative leaves signed memory and -1 for none alone") {
  CHECK(rules_of(check("Name,Self time (us),Memory (bytes)\nadd,-3,8\n")) == "time.negative");
  CHECK(rules_of(check_by(Rule::time_negative, "Name,Self time (us),Memory (bytes)\nadd,3,-8\n")).empty());
  CHECK(rules_of(check_by(Rule::time_negative, "Name,Latency (us)\nadd,-1\n")).empty());
}

}  // namespace
}  // namespace tracegold::testing
