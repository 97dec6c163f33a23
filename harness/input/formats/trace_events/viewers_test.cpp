// Trace events are read as the format and its viewers define them, and judged by what their profiler states.
#include "testing/catch.hpp"
#include "testing/kineto.hpp"
#include "testing/project.hpp"
#include "testing/protobuf.hpp"

namespace tracegold::testing {
namespace {

std::string part(char phase, int time, std::string_view more) {
  return fmt::format(R"({{"ph": "{}", "name": "x", "pid": 1, "tid": 1, "ts": {}, {}}})", phase, time, more);
}

std::string verdict_on(std::vector<std::string> events) {
  events.push_back(span("loop", "0", "100"));
  return rules_of(check(trace_of(events)));
}

std::string answer_on(const std::vector<std::string>& events, const std::string& sql) {
  const Project project;
  project.write("trace.json", trace_of(events));
  const std::string csv = project.tracegold("query --format csv '" + sql + "' trace.json").printed;
  return csv.substr(csv.find('\n') + 1);
}

constexpr const char* kOne = R"("id": 1)";
constexpr const char* kTwo = R"("id": 2)";

TEST_CASE("the id of a flow is hexadecimal where it is a string") {
  CHECK(verdict_on({part('s', 1, R"("id": "0xA0")"), part('f', 9, R"("id": 160)")}).empty());
  CHECK(verdict_on({part('s', 1, R"("id": 4294967296)"), part('f', 9, R"("id": "100000000")")}).empty());
  CHECK(verdict_on({part('s', 1, R"("id": "10")"), part('f', 9, R"("id": 10)")}) == "link.flow?");
}

TEST_CASE("async events and flows need an id, and a scope parts ids") {
  CHECK(verdict_on({part('b', 1, R"("cat": "c")"), part('e', 9, R"("cat": "c")")}) == "trace.malformed");
  CHECK(verdict_on({part('s', 1, R"("id": null)")}) == "trace.malformed");
  CHECK(verdict_on({part('n', 1, R"("id2": {"local": 1})")}).empty());
  const std::string begin = part('b', 1, R"("id": 1, "scope": "a")");
  CHECK(verdict_on({begin, part('e', 9, R"("id": 1, "scope": "a")")}).empty());
  CHECK(verdict_on({begin, part('e', 9, R"("id": 1, "scope": "b")")}) == "span.unclosed?");
}

TEST_CASE("a flow ends after its steps, which may be written in any order") {
  CHECK(verdict_on({part('s', 1, kOne), part('t', 50, kOne), part('f', 20, kOne)}) == "clock.causality");
  CHECK(verdict_on({part('f', 20, kOne), part('t', 9, kOne), part('t', 50, kOne), part('s', 1, kOne)}) ==
        "clock.causality");
  CHECK(verdict_on({part('s', 1, kOne), part('t', 50, kOne), part('t', 20, kOne), part('f', 60, kOne)}).empty());
}

TEST_CASE("the end of a flow binds to the next span, unless it asks for the enclosing one") {
  const auto ending = [](int time, std::string_view more) {
    return std::vector{span("loop", "0", "100"), span("task", "30", "10"), part('s', 1, kOne), part('f', time, more)};
  };
  const std::string sql = "SELECT s.name FROM links l JOIN spans s ON s.id = l.to_id";
  CHECK(answer_on(ending(20, kOne), sql) == "task\n");
  CHECK(answer_on(ending(30, kOne), sql) == "task\n");
  CHECK(answer_on(ending(20, R"("id": 1, "bp": "e")"), sql) == "loop\n");
  CHECK_HAS(golden_of(trace_of(ending(20, kOne)), kByShape), "loop -> task");
}

TEST_CASE("link.flow warns of flows that end and never start") {
  CHECK(verdict_on({part('f', 5, kOne), part('f', 9, kTwo)}) == "link.flow?");
  CHECK(verdict_on({part('f', 5, kOne)}).empty());
  const auto launched = [](char phase, int id) {
    return check(session_of({call("urEnqueue", 10, id), kernel(20, 5, 1), part(phase, 10, kOne), part('f', 20, kOne)}));
  };
  CHECK(rules_of(launched('f', 1)) == "link.flow?");
  CHECK(rules_of(launched('s', 1)).empty());
  CHECK(rules_of(launched('f', 2)).find("link.flow") == std::string::npos);
}

TEST_CASE("link.flow finds flows that share a start") {
  CHECK(verdict_on({part('s', 1, kOne), part('f', 5, kOne), part('f', 9, kOne)}) == "link.flow?");
  CHECK(verdict_on({part('s', 1, kOne), part('f', 5, kOne), part('s', 7, kOne), part('f', 9, kOne)}).empty());
  const auto op = [](int start) { return on_host("cpu_op", "op", start, 5, R"("Sequence number": 4)"); };
  const auto second = [](char phase, int start) { return edited(backward_flow(phase, start), kOne, kTwo); };
  const auto with = [&](const std::string& start, const std::string& end) {
    return rules_of(check(
        session_of({op(10), op(30), op(50), op(70), backward_flow('s', 10), backward_flow('f', 50), start, end})));
  };
  CHECK(with("{}", backward_flow('f', 70)) == "link.flow");
  CHECK(with(second('s', 10), second('f', 70)) == "link.flow");
  CHECK(with(second('s', 30), second('f', 70)).empty());
}

TEST_CASE("a counter is named by its name and id, and its readings are numbers") {
  CHECK(answer_on({part('C', 1, R"("id": 7, "args": {"n": "2"})"), part('C', 2, R"("args": {"n": 3})"),
                   part('C', 3, R"("id2": {"local": "0xa"}, "args": {"n": 4})")},
                  "SELECT name, typeof(value) FROM counters") == "x[7],integer\nx,integer\nx[0xa],integer\n");
  for (const char* arguments : {R"({"n": "inf"})", R"({"n": [1]})", R"({"m": 1, "n": true})", "3"})
    CHECK(verdict_on({part('C', 1, fmt::format(R"("args": {})", arguments))}) == "trace.malformed?");
  CHECK(verdict_on({part('C', 1, R"("args": {"n": "-1.5e3", "m": 0})")}).empty());
}

TEST_CASE("an array is a trace though its first events have no phase") {
  const std::string event = span("a", "1", "2");
  CHECK(rules_of(check(R"([{"ts": 1}, )" + event + "]")) == "trace.malformed");
  CHECK_HAS(messages_of(check(R"([{}, {"pid": 1}, {"ph": 88, "ts": 2}, )" + event + "]")), "2 events");
  CHECK(inspected(R"([{"ts": 1, "ph": 7.1}, {"ts": 2, "ph": "n/a"}])").profile->trace == nullptr);
}

TEST_CASE("neither a thread's name nor one category excuses spans that cross") {
  const auto on_thread = [](std::string_view name) {
    return verdict_on(
        {fmt::format(R"({{"ph": "M", "name": "thread_name", "pid": 1, "tid": 1, "args": {{"name": "{}"}}}})", name),
         span("late", "50", "100")});
  };
  for (const char* name : {"async", "StreamReader", "device-poller 2", "gpu_feeder"})
    CHECK(on_thread(name) == "span.overlap");
  for (const char* name : {"Stream #7(Compute)", "GPU", "CUDA stream"}) CHECK(on_thread(name) == "span.overlap?");
  for (const char* category : {"cpu_op", "cuda_runtime"}) {
    const std::vector events{on_host("io", "a", 0, 50), on_host("db", "b", 20, 50), on_host(category, "c", 90, 1)};
    CHECK(rules_of(check(trace_of(events))) == "span.overlap");
    CHECK(rules_of(check(kineto_trace_of(events))) == "span.overlap?");
  }
}

TEST_CASE("clock.mixed warns of events that cover little of their session") {
  const auto covering = [](int events, const std::string& length) {
    std::vector spans{span("session", "0", length)};
    for (int i = 0; i < events; ++i) spans.push_back(span("op", std::to_string(i * 2), "2"));
    return rules_of(check(trace_of(spans), R"({"roles": {"session": "session"}})"));
  };
  CHECK(covering(3, "2000000") == "clock.mixed?");
  CHECK(covering(3, "900000").empty());
  CHECK(covering(30, "60000") == "clock.mixed?");
  CHECK(covering(30, "12000").empty());
}

TEST_CASE("clock.mixed finds a start below zero where times count from the start of the session") {
  const auto starting = [](const std::string& start, const std::string& settings) {
    return rules_of(check(trace_of({span("a", start, "1"), span("b", "9", "1")}), settings));
  };
  const std::string relative = R"({"roles": {"clock": "relative"}})";
  CHECK(starting("-5000", relative) == "clock.mixed");
  CHECK(starting("-50", relative) == "clock.mixed?");
  CHECK(starting("0", relative).empty());
  CHECK(starting("-5000", "{}").empty());
}

TEST_CASE("clock.causality warns of an ONNX Runtime kernel that starts before its node") {
  const auto runs = [](int first, int second) {
    const std::string parent = R"("parent_name": "Add_kernel_time")";
    return rules_of(
        check(trace_of({on_host("Node", "Add_kernel_time", 100, 10), on_device("Kernel", "add", first, 5, parent),
                        on_host("Node", "Add_kernel_time", 200, 10), on_device("Kernel", "add", second, 5, parent)})));
  };
  CHECK(runs(90, 205) == "clock.causality?");
  CHECK(runs(105, 190) == "clock.causality?");
  CHECK(runs(210, 300).empty());
}

TEST_CASE("trace.malformed finds a reference to metadata that an XPlane lacks") {
  using namespace wire;
  const auto with = [](int name, int stat, int text) {
    const auto entry = [](std::uint32_t map) {
      return field(map, integer(1, 1) + field(2, integer(1, 1) + field(2, "a")));
    };
    const std::string event = integer(1, name) + integer(3, 9) + field(4, integer(1, stat) + integer(7, text));
    return rules_of(check(field(1, field(2, "/host:CPU") + field(3, field(4, event)) + entry(4) + entry(5))));
  };
  CHECK(with(1, 1, 1).empty());
  CHECK(with(2, 1, 1) == "trace.malformed");
  CHECK(with(1, 2, 1) == "trace.malformed");
  CHECK(with(1, 1, 2) == "trace.malformed?");
}

}  // namespace
}  // namespace tracegold::testing
