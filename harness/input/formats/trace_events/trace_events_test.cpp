#include <fmt/format.h>

#include "testing/catch.hpp"
#include "testing/outputs.hpp"

namespace tracegold::testing {
namespace {

std::string event(char phase, int pid, int time, std::string_view more) {
  return fmt::format(R"({{"ph": "{}", "cat": "c", "pid": {}, "tid": 1, "ts": {}, {}}})", phase, pid, time, more);
}

std::string rules_in(const std::vector<std::string>& events) { return rules_of(check(trace_of(events))); }

TEST_CASE("trace events: an async id is global unless it is said to be local") {
  const auto across = [](std::string_view id) { return rules_in({event('b', 1, 10, id), event('e', 2, 20, id)}); };
  CHECK(across(R"("name": "rpc", "id": 1)").empty());
  CHECK(across(R"("name": "rpc", "id2": {"global": "0x1"})").empty());
  CHECK(across(R"("name": "rpc", "id2": {"local": "0x1"})") == "span.unclosed?");
}

TEST_CASE("trace events: an async end needs no name, but not another one") {
  const std::string begin = event('b', 1, 10, R"("name": "load", "id": 1)");
  CHECK(rules_in({begin, event('e', 1, 20, R"("id": 1)")}).empty());
  CHECK(rules_in({begin, event('e', 1, 20, R"("name": "store", "id": 1)")}) == "span.unclosed?");
}

TEST_CASE("trace events: S and F make a span") {
  const std::string load = R"("name": "load", "id": 1)";
  CHECK(rules_in({event('S', 1, 10, load), event('T', 1, 15, load), event('F', 1, 20, load)}).empty());
  CHECK(rules_in({event('S', 1, 30, load), event('F', 1, 20, load)}) == "time.negative");
}

TEST_CASE("trace events: bind_id makes a flow, and may be used again") {
  const auto post = [](int time) {
    return event('X', 1, time, R"("name": "post", "dur": 1, "bind_id": "0x1", "flow_out": true)");
  };
  const auto run = [](int time) {
    return event('X', 2, time, R"("name": "run", "dur": 1, "bind_id": "0x1", "flow_in": true)");
  };
  CHECK(rules_in({post(50), run(10)}) == "clock.causality");
  CHECK(rules_of(check_by(Rule::clock_causality, trace_of({post(50), run(10), run(60)}))).empty());
}

TEST_CASE("trace events: in Chrome, what the edges of a session can explain is no error") {
  const auto in_chrome = [](const std::vector<std::string>& events) {
    return rules_of(check(trace_of(events), R"({"dialect": "chrome"})"));
  };
  const std::string task = R"("name": "task", "id": 1)";
  CHECK(
      in_chrome({event('E', 1, 5, task), event('X', 1, 10, task + R"(, "dur": 1)"), event('B', 1, 20, task)}).empty());
  CHECK(in_chrome({event('s', 1, 50, task), event('f', 2, 10, task)}) == "clock.causality?");
  CHECK(in_chrome({event('S', 1, 50, task), event('F', 2, 10, task)}) == "time.negative?");
  CHECK(in_chrome({event('S', 1, 50, task), event('F', 1, 10, task)}) == "time.negative");
}

TEST_CASE("trace events: what viewers pass over is a warning") {
  const std::string begin = event('B', 1, 10, R"("name": "load")");
  CHECK(rules_in({begin, event('E', 1, 20, R"("name": "store")")}) == "span.unclosed?");
  CHECK(rules_in({begin, event('E', 1, 20, R"("args": {})")}).empty());
  CHECK(rules_in({span("a", "1", "5"), event('x', 1, 10, R"("name": "typo")")}) == "trace.malformed?");
  CHECK(rules_in({span("a", "1", "5"), event('O', 1, 10, R"("name": "object")")}).empty());
  CHECK(rules_in({span("a", "1", "5", R"("tdur": -4)")}) == "time.negative?");
  CHECK(rules_in({span("a", "1", "5", R"("tdur": -0.0)")}).empty());
}

TEST_CASE("trace events: an array may begin with {}") {
  const std::string trace = fmt::format("[{{}},\n{},\n{}]", span("a", "0", "50"), span("b", "40", "50"));
  CHECK(rules_of(check(trace)) == "span.overlap");
  CHECK_HAS(messages_of(check(trace)), "/2:3");
  const std::string healthy = edited(trace, "40", "60");
  CHECK(diff(healthy, healthy).empty());
  CHECK(rules_of(diff(healthy, edited(healthy, "60", "61"))) == "diff.value");
}

TEST_CASE("trace events: a trace of samples alone is not empty, and is said to be unchecked") {
  const std::string rules = rules_of(check(R"({"traceEvents": [], "samples": [{"ts": 1, "sf": 1}]})"));
  CHECK_HAS(rules, "check.partial?");
  CHECK(rules.find("trace.empty") == std::string::npos);
  CHECK(rules_of(check(R"({"traceEvents": [], "samples": []})")) == "trace.empty");
}

TEST_CASE("trace events: a key that is repeated with one value is a warning") {
  CHECK(rules_in({span("a", "1", "5", R"("cname": "olive", "cname": "olive")")}) == "json.duplicate-key?");
  CHECK(rules_in({span("a", "1", "5", R"("cname": "olive", "cname": "olive", "z": 1, "z": 2)")}) ==
        "json.duplicate-key");
}

TEST_CASE("trace events: FLT_MAX in a dumped object is no sentinel") {
  CHECK(rules_in({span("a", "1", "5", R"("args": {"tile": {"wait_ms": 3.4028234663852886e+38}})")}).empty());
  CHECK(rules_in({span("a", "1", "5", R"("args": {"wait_ms": 3.4028234663852886e+38})")}) == "number.sentinel");
  CHECK(rules_in({span("a", "1", "5", R"("args": {"tile": {"wait_ms": 18446744073709551000}})")}) == "number.sentinel");
}

}  // namespace
}  // namespace tracegold::testing
