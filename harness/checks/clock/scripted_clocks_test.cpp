#include "run/staging.hpp"
#include "testing/catch.hpp"
#include "testing/outputs.hpp"

namespace tracegold::testing {
namespace {

RunWindow run_that_read(std::initializer_list<ClockId> clocks) {
  ClockLog log{.elapsed_ns = 1'000'000};
  for (const ClockId clock : clocks) log.reads.at(static_cast<size_t>(clock))[0] = 1;
  return window_of(ClockScript{}, log);
}

std::string reading_of(ClockId clock, int after_us, std::int64_t since_ns = 0) {
  return std::to_string((kScriptedEpochsNs.at(static_cast<size_t>(clock)) - since_ns) / 1000 + after_us);
}

TEST_CASE("under scripted clocks, clock.mixed names the clocks") {
  const RunWindow run = run_that_read({ClockId::realtime, ClockId::monotonic, ClockId::boottime});
  const std::int64_t since = GENERATE(std::int64_t{0}, kScriptedEpochsNs[static_cast<size_t>(ClockId::monotonic)]);
  const auto with_last_from = [&](ClockId clock) {
    return trace_of({span("a", reading_of(ClockId::monotonic, 10, since), "5"),
                     span("b", reading_of(ClockId::monotonic, 20, since), "5"),
                     span("c", reading_of(clock, 30, since), "5")});
  };
  const Findings findings = check(with_last_from(ClockId::boottime), "{}", run);
  CHECK(rules_of(findings) == "clock.mixed");
  CHECK_HAS(messages_of(findings), "1 event from CLOCK_BOOTTIME, 2 from CLOCK_MONOTONIC.");
  CHECK(rules_of(check_by(Rule::clock_mixed, with_last_from(ClockId::monotonic), "{}", run)).empty());
}

TEST_CASE("any one steady clock will do for a steady trace, but not the system clock") {
  const RunWindow run = run_that_read({ClockId::realtime, ClockId::boottime});
  const std::string steady = R"({"roles": {"clock": "steady"}})";
  CHECK(
      rules_of(check_by(Rule::clock_mixed, trace_of({span("a", reading_of(ClockId::boottime, 10), "5")}), steady, run))
          .empty());
  CHECK(rules_of(check(trace_of({span("a", reading_of(ClockId::realtime, 10), "5")}), steady, run)) == "clock.mixed");
}

}  // namespace
}  // namespace tracegold::testing
