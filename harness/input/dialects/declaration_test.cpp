#include "testing/catch.hpp"
#include "testing/outputs.hpp"

namespace tracegold::testing {
namespace {

TEST_CASE("declared columns give an unknown report the table rules") {
  const std::string report =
      R"({"w": 90, "rows": [{"k": "a", "n": 2, "t": 60, "m": 30}, {"k": "b", "n": 3, "t": 30, "m": 10}]})";
  const std::string roles = R"({"roles": {"tables": [{"at": "/rows", "total": "/w", "complete": true,
      "columns": {"k": "name", "n": "count", "t": "total_time us", "m": "average us"}}]}})";
  CHECK(rules_of(check(report, roles)).empty());
  CHECK(rules_of(check(edited(report, "\"m\": 10", "\"m\": 12"))).empty());
  CHECK(rules_of(check(edited(report, "\"m\": 10", "\"m\": 12"), roles)) == "table.arithmetic");
  CHECK(rules_of(check(edited(report, "\"w\": 90", "\"w\": 95"), roles)) == "table.arithmetic");
}

TEST_CASE("rows with a declared start get the trace rules") {
  const std::string log = "what,b,e,cpu\nouter,1000,9000,0\ninner,2000,8000,0\nother,7000,9500,1\n";
  const std::string roles =
      R"({"roles": {"tables": [{"columns": {"what": "name", "b": "start ns", "e": "end ns", "cpu": "track"}}]}})";
  CHECK(rules_of(check(log, roles)).empty());
  CHECK(rules_of(check(edited(log, "9500,1", "9500,0"), roles)) == "span.overlap");
  CHECK(rules_of(check(edited(log, "2000,8000", "1750000000000002000,1750000000000008000"), roles)) == "clock.mixed");
}

TEST_CASE("a declared unit changes what a trace's times mean") {
  const std::string trace = trace_of({span("nap", "0", "20000000")});
  CHECK(rules_of(check(trace, R"({"roles": {"unit": "ns"}, "expect": [{"event": "nap", "max": "21ms"}]})")).empty());
  CHECK(rules_of(check(trace, R"({"expect": [{"event": "nap", "max": "21ms"}]})")) == "expect.bounds");
}

TEST_CASE("a role that names nothing is an error with a suggestion") {
  CHECK_HAS(messages_of(check("Name,Ticks\na,1\n", R"({"roles": {"tables": [{"columns": {"Tick": "time"}}]}})")),
            "Did you mean \"Ticks\"?");
  CHECK(rules_of(check(trace_of({span("run", "1", "2")}), R"({"roles": {"session": "ran"}})")) == "case.selector");
}

TEST_CASE("every table of spans is checked") {
  const std::string report =
      R"({"host": [{"op": "a", "from": 10, "to": 30}], "io": [{"op": "b", "from": 20, "to": 40}]})";
  const std::string roles = R"({"roles": {"tables": [
      {"at": "/host", "columns": {"op": "name", "from": "start us", "to": "end us"}},
      {"at": "/io", "columns": {"op": "name", "from": "start us", "to": "end us"}}]}})";
  CHECK(rules_of(check(report, roles)).empty());
  CHECK(rules_of(check(edited(report, "30", "5"), roles)) == "time.negative");
  CHECK_HAS(messages_of(check(edited(report, "40", "5"), roles)), "/io/0");
}

}  // namespace
}  // namespace tracegold::testing
