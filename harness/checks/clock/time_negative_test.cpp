#include <fmt/format.h>

#include "testing/catch.hpp"
#include "testing/outputs.hpp"

namespace tracegold::testing {
namespace {

TEST_CASE("time.negative warns of an inner span that ends before it starts, though sorting would hide it") {
  const auto halves = [](std::initializer_list<std::pair<const char*, const char*>> marks) {
    std::vector<std::string> events;
    for (const auto& [phase, start] : marks)
      events.push_back(fmt::format(R"({{"ph": "{}", "name": "f", "pid": 1, "tid": 1, "ts": {}}})", phase, start));
    return rules_of(check(trace_of(events)));
  };
  CHECK(halves({{"B", "10"}, {"B", "200"}, {"E", "150"}, {"E", "900"}}) == "time.negative?");
  CHECK(halves({{"B", "10"}, {"B", "20"}, {"E", "30"}, {"B", "70"}, {"E", "60"}, {"E", "90"}}) == "time.negative?");
  CHECK(halves({{"E", "900"}, {"B", "10"}, {"B", "150"}, {"E", "200"}}).empty());
}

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
