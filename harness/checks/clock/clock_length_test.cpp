#include "testing/catch.hpp"
#include "testing/outputs.hpp"

namespace tracegold::testing {
namespace {

const RunWindow kOneSecond{{kSecond * 1'750'000'000, kSecond * 1'750'000'001}, {kSecond * 5000, kSecond * 5001}};

// Eight steps in 0.8 s at the right rate, of which the last four are `jump` microseconds late.
std::string steps(std::int64_t rate, std::int64_t jump = 0) {
  std::vector<std::string> events;
  events.reserve(8);
  for (std::int64_t i = 0; i < 8; ++i)
    events.push_back(
        span("step", std::to_string(i * 100'003 * rate + (i < 4 ? 0 : jump)), std::to_string(90'001 * rate)));
  return trace_of(events);
}

TEST_CASE("clock.mixed names a wrong rate as a rate, whatever the clock") {
  for (const std::string settings : {kByShape, R"({"golden": "none", "roles": {"clock": "relative"}})"}) {
    CHECK(rules_of(check_by(Rule::clock_mixed, steps(1), settings, kOneSecond)).empty());
    CHECK(rules_of(check(steps(42), settings, kOneSecond)) == "clock.mixed");
    CHECK_HAS(messages_of(check(steps(42), settings, kOneSecond)), "wrong rate: it runs at least 33.2 times too fast");
    CHECK_HAS(messages_of(check(steps(1000), settings, kOneSecond)), "Divided by 1000 it would fit");
  }
  CHECK(rules_of(check(steps(42), R"({"golden": "none", "roles": {"clock": "unknown"}})", kOneSecond)).empty());
}

TEST_CASE("clock.mixed leaves the length of a trace to an exact golden that holds its times") {
  CHECK(rules_of(check(steps(42), R"({"mask": ["pid"]})", kOneSecond)).empty());
  CHECK(rules_of(check(steps(42), R"({"mask": ["ts", "dur"]})", kOneSecond)) == "clock.mixed");
}

TEST_CASE("clock.mixed takes no gap for a pause that is longer than the run") {
  const std::string trace = steps(1, 3'600'000'000);
  CHECK(rules_of(check(trace)).empty());
  CHECK(rules_of(check(trace, kByShape, kOneSecond)) == "clock.mixed");
  CHECK_HAS(messages_of(check(trace, kByShape, kOneSecond)), "Its times jump by");
}

TEST_CASE("clock.mixed names a wrap") {
  CHECK_HAS(messages_of(check(steps(1, 18'446'744'073'709'552))), "2^64 ns");
  CHECK_HAS(messages_of(check(steps(1, 4'294'967'296), kByShape, kOneSecond)), "2^32 us");
  CHECK(messages_of(check(steps(1, 4'200'000'000), kByShape, kOneSecond)).find("wrapped") == std::string::npos);
}

TEST_CASE("clock.mixed warns of a span that is far longer than its trace") {
  const auto lasting = [](std::string_view duration) {
    return rules_of(check(trace_of({span("main", "0", duration), span("a", "10", "300"), span("a", "9000", "300")})));
  };
  CHECK(lasting("777600000123") == "clock.mixed?");
  CHECK(lasting("60000123").empty());
}

}  // namespace
}  // namespace tracegold::testing
