#include "base/text/strings.hpp"
#include "testing/catch.hpp"
#include "testing/outputs.hpp"

namespace tracegold::testing {
namespace {

// Three events at 1,750,000,000 s since 1970, and one more at that start.
std::string with_one_at(const std::string& start, const std::string& name = "stray") {
  return trace_of({span("a", "1750000000000100", "10"), span("b", "1750000000000200", "10"), span(name, start, "10"),
                   span("c", "1750000000000900", "10")});
}

const RunWindow kRun{{kSecond * 1'750'000'000, kSecond * 1'750'000'001}, {kSecond * 5000, kSecond * 5001}};

TEST_CASE("clock.mixed finds a far cluster and names the likely clock") {
  const Findings findings = check(with_one_at("5000000300"));
  CHECK(rules_of(findings) == "clock.mixed");
  CHECK_HAS(messages_of(findings), "/traceEvents/2:4 1 of 4 events is on another clock");
  CHECK_HAS(messages_of(findings), "55.45 years early");
  CHECK_HAS(messages_of(findings), "steady clock");
  CHECK_HAS(messages_of(findings), "Reference: the largest cluster");
  CHECK(rules_of(check_by(Rule::clock_mixed, with_one_at("1750000000000300"))).empty());
}

// Twenty events of one second in 2025, after these.
std::string messages_with(std::vector<std::string> events) {
  for (int i = 10; i < 30; ++i) events.push_back(span("work", "17500000000" + std::to_string(i) + "000", "10"));
  return messages_of(check(trace_of(events)));
}

TEST_CASE("clock.mixed gives the cause of most strays, and what to do") {
  const auto uptime = [](int i) { return span("fetch", "500000" + std::to_string(i) + "000", "10"); };
  const auto late = [](int i) { return span("save", "177600000000" + std::to_string(i) + "000", "10"); };
  const std::string early = messages_with({late(1), span("unset", "0", "1"), uptime(1), uptime(2), uptime(3)});
  CHECK_HAS(early, "\"fetch\" is typical of 3 of them: its time reads as an uptime");
  CHECK_HAS(early, "Read every timestamp through one function");
  CHECK_HAS(messages_with({uptime(1), late(1), late(2)}),
            "\"save\" is typical of 2 of them: its time is a date, as the others are");
  CHECK_HAS(messages_with({uptime(1), uptime(2)}), "\"fetch\" is typical of them: ");
  CHECK_HAS(messages_with({span("unset", "0", "1"), uptime(1)}), "\"fetch\" is one of them: ");
}

TEST_CASE("clock.mixed sums up the strays that it has no room to name") {
  std::vector<std::string> events;
  for (int i = 0; i < 6; ++i)
    events.push_back(span("op" + std::to_string(i), "500000" + std::to_string(i) + "000", "1"));
  CHECK_HAS(messages_with(events), "3 more, with 3 other names  on ");
}

TEST_CASE("clock.mixed measures against the run where there is one") {
  const std::string declared = R"({"roles": {"clock": "system"}})";
  CHECK_HAS(messages_of(check(with_one_at("5000000300"), declared, kRun)), "fits the steady clock during this run");
  CHECK(rules_of(check(with_one_at("1750000001002000"), declared, kRun)) == "clock.mixed");
  CHECK(rules_of(check_by(Rule::clock_mixed, with_one_at("1750000001000500"), declared, kRun)).empty());
  CHECK_HAS(messages_of(check(with_one_at("1750000000000300"), R"({"roles": {"clock": "steady"}})", kRun)),
            "4 of 4 events");
}

TEST_CASE("clock.mixed measures against the file's own session, and says the smallest offset that it sees") {
  const auto starting_at = [](const std::string& start) {
    return trace_of({span("session", "50000", "9000"), span("a", start, "10")});
  };
  const std::string declared = R"({"roles": {"session": "session"}})";
  const Inspected early = inspected(starting_at("48000"), declared);
  CHECK_HAS(join(early.inspection.assumptions, "; "), "could show is 1 ms, and from 10 ms on");
  CHECK(messages_of(early.findings).find("could show") == std::string::npos);
  CHECK(rules_of(check_by(Rule::clock_mixed, starting_at("49500"), declared)).empty());
  CHECK(rules_of(
            check(starting_at("48000"), R"({"roles": {"session": "session"}, "thresholds": {"clock_slack": "5ms"}})"))
            .empty());
}

TEST_CASE("clock.mixed recognises a unit slip") {
  CHECK_HAS(messages_of(check(with_one_at("1750000000000300000"))), "Divided by 1000 it would fit");
  CHECK_HAS(messages_of(check(with_one_at("1750000000000.3"))), "Multiplied by 1000 it would fit");
}

TEST_CASE("clock.mixed is quiet on metadata and on a long pause") {
  CHECK(rules_of(check_by(Rule::clock_mixed,
                          trace_of({R"({"ph": "M", "name": "process_name", "pid": 1, "ts": 0, "args": {"name": "x"}})",
                                    span("a", "1750000000000100", "10"), span("b", "1750000000000200", "10"),
                                    span("a", "1750003600000100", "10"), span("b", "1750003600000200", "10")})))
            .empty());
  CHECK(rules_of(check(trace_of({span("a", "100", "10"), span("b", "200", "10"), span("c", "45000000", "10")}))) ==
        "clock.mixed?");
}

}  // namespace
}  // namespace tracegold::testing
