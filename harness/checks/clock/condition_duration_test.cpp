#include "checks/clock/condition_duration.hpp"

#include "case/condition.hpp"
#include "testing/catch.hpp"
#include "testing/outputs.hpp"

namespace tracegold::testing {
namespace {

std::string naps(std::string_view first, std::string_view second) {
  return trace_of({span("nap", "0", first), span("nap", "9000000000", second)});
}

std::string table(const std::string& total) {
  return "Name   Calls   Total (ms)\nnap    3       " + total + "\nload   1       2.00\n";
}

Findings compared(const std::vector<std::string>& undisturbed, const std::string& disturbed, Time suspended = {}) {
  std::vector<Durations> runs;
  for (const std::string& output : undisturbed) runs.push_back(durations_of(*inspected(output).profile));
  std::vector<const Durations*> pointers;
  for (const Durations& run : runs) pointers.push_back(&run);
  Verdict verdict;
  check_durations(pointers, durations_of(*inspected(disturbed).profile), suspended, verdict);
  REQUIRE(verdict.looked_at["condition.duration"] > 0);
  return verdict.findings;
}

TEST_CASE("condition.duration fires on scaled spans and cells, and not on a few more clock reads") {
  const Findings scaled = compared({naps("150000", "30")}, naps("50000", "30"));
  CHECK(rules_of(scaled) == "condition.duration");
  CHECK_HAS(messages_of(scaled), "\"nap\" is 50 ms, and undisturbed 150 ms");
  CHECK(compared({naps("150000", "30")}, naps("34", "150004")).empty());
  CHECK(rules_of(compared({table("60.00")}, table("1060.00"))) == "condition.duration");
  CHECK(compared({table("60.00")}, table("60.01")).empty());
}

TEST_CASE("condition.duration lets a span hold a whole suspension, and nothing else") {
  CHECK(compared({naps("150000", "30")}, naps("150000", "3600000030"), kSuspension).empty());
  CHECK(rules_of(compared({naps("150000", "30")}, naps("150000", "1800000030"), kSuspension)) == "condition.duration");
  CHECK(compared({table("60.00")}, table("1200060.00"), kSuspension).empty());
  CHECK(rules_of(compared({table("60.00")}, table("20.00"), kSuspension)) == "condition.duration");
}

TEST_CASE("condition.duration makes room for what differs between undisturbed runs") {
  CHECK(compared({naps("1000", "30"), naps("1200", "30")}, naps("1400", "30")).empty());
  CHECK(rules_of(compared({naps("1000", "30"), naps("1200", "30")}, naps("1001000", "30"))) == "condition.duration");
}

}  // namespace
}  // namespace tracegold::testing
