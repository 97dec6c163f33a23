#include "testing/catch.hpp"
#include "testing/outputs.hpp"

namespace tracegold::testing {
namespace {

std::string half(const std::string& phase, const std::string& name, int time) {
  return R"({"pid": 1, "tid": 1, "id": 1, "ph": ")" + phase + R"(", "name": ")" + name + R"(", "ts": )" +
         std::to_string(time) + "}";
}

TEST_CASE("span.unclosed blames the span that lost its end") {
  const Findings findings = check(trace_of({half("B", "outer", 1), half("B", "inner", 2), half("E", "outer", 4)}));
  CHECK(rules_of(findings) == "span.unclosed");
  CHECK_HAS(messages_of(findings), "\"inner\" begins but never ends");
  CHECK(rules_of(check(trace_of({half("E", "outer", 4)}))) == "span.unclosed");
}

TEST_CASE("span.unclosed is quiet on an unsorted file, and only warns of async work") {
  CHECK(rules_of(check_by(Rule::span_unclosed, trace_of({half("E", "outer", 4), half("B", "outer", 1)}))).empty());
  CHECK(rules_of(check(trace_of({half("b", "request", 1)}))) == "span.unclosed?");
}

}  // namespace
}  // namespace tracegold::testing
