#include "run/conditions/moment.hpp"

#include "case/condition.hpp"
#include "testing/catch.hpp"
#include "testing/outputs.hpp"

namespace tracegold::testing {
namespace {

// A long sleep before the profiler starts, then reads at 900, 903, 910 and 930 ms.
ClockLog log_with(std::vector<ClockLog::Sleep> more_sleeps) {
  ClockLog log{.elapsed_ns = 1'000'000'000, .sleeps = std::move(more_sleeps)};
  for (const std::int64_t at_ms : {1, 900, 903, 910, 930, 990})
    log.readings.push_back({at_ms * 1'000'000, ClockId::monotonic});
  log.sleeps.push_back({100'000'000, 600'000'000});
  return log;
}

Moment moment_in(const std::string& output, const ClockLog& log) {
  return choose_moment(std::vector{*inspected(output).profile}, quiet_script(), log);
}

TEST_CASE("a condition strikes inside a recorded span, found by its epoch or by its pattern") {
  const std::string absolute = trace_of({span("a", "20000900000", "3000"), span("b", "20000910000", "20000")});
  const std::string relative = trace_of({span("a", "5", "3000"), span("b", "10005", "20000")});
  for (const std::string& trace : {absolute, relative}) {
    CHECK(moment_in(trace, log_with({})).at_ns == 920'000'000);
    const Moment asleep = moment_in(trace, log_with({{901'000'000, 1'000'000}}));
    CHECK(asleep.at_ns == 901'500'000);
    CHECK(asleep.where == "in a sleep inside \"a\"");
  }
}

TEST_CASE("a condition is known to have missed a run that drifted") {
  const std::vector outputs{*inspected(trace_of({span("a", "20000900000", "3000")})).profile};
  const ClockLog log = log_with({});
  CHECK_FALSE(has_missed({901'000'000}, outputs, quiet_script(), log));
  CHECK(has_missed({905'000'000}, outputs, quiet_script(), log));
  CHECK(has_missed({901'000'000, "", true}, outputs, quiet_script(), log));
}

TEST_CASE("a condition strikes a table in the longest sleep, or amid the reads") {
  const std::string table = "Name   Calls   Total (ms)\nnap    3       1.00\n";
  ClockLog log = log_with({});
  CHECK(moment_in(table, log).at_ns == 400'000'000);
  log.sleeps.clear();
  CHECK(moment_in(table, log).at_ns == 906'500'000);
}

TEST_CASE("a long uptime passes multiples of 2^32 ns, us and ms at its moment, above 2^53 ns") {
  const std::int64_t reading =
      script_for(Condition::long_uptime, 77).epochs_ns[static_cast<size_t>(ClockId::monotonic)] + 77;
  for (const std::int64_t unit : {1, 1000, 1'000'000}) CHECK(reading % (unit << 32) == 0);
  CHECK(reading > std::int64_t{1} << 53);
}

}  // namespace
}  // namespace tracegold::testing
