#include <fmt/format.h>

#include "base/text/strings.hpp"
#include "testing/catch.hpp"
#include "testing/outputs.hpp"
#include "testing/project.hpp"

namespace tracegold::testing {
namespace {

// What `run` says of `second`, in a case whose golden is of `first`.
std::string after_change(const std::string& first, const std::string& second, const std::string& keys = "") {
  const Project project;
  project.add_case("c", fmt::format(R"({{"outputs": {{"out": {{"golden": "shape"{}}}}}}})", keys));
  project.write("cases/c/out", first);
  const Ran updated = project.tracegold("update");
  INFO(updated.printed);
  REQUIRE(updated.status == 0);
  project.write("cases/c/out", second);
  return project.tracegold("run").printed;
}

std::string spans(int copy, int kernel, const std::string& outer = "", const std::string& more = "") {
  std::string events;
  for (int i = 1; i <= 3; ++i) {
    events +=
        fmt::format(R"({0}{{"ph": "X", "cat": "io", "name": "copy", "pid": 1, "tid": 1, "ts": {1}00, "dur": {2}{4}}},
        {{"ph": "X", "cat": "op", "name": "add", "pid": 1, "tid": 2, "ts": {1}50, "dur": {3}}})",
                    i > 1 ? "," : "", i, copy, kernel, fmt::format(fmt::runtime(more), i));
  }
  return fmt::format(R"({{{}"traceEvents": [{}]}})", outer, events);
}

TEST_CASE("a shape notices a dead timer, unless the times were next to nothing before") {
  CHECK_HAS(after_change(spans(40, 30), spans(40, 0)), "This is new: every span of [op] lasts 0.");
  CHECK_HAS(after_change(spans(40, 1), spans(40, 0)), "PASS");
  CHECK_HAS(after_change(spans(40, 0), spans(40, 30)), "PASS");
  CHECK_HAS(after_change(R"({"wall_ms": 12.5, "cpu_ms": 9.5})", R"({"wall_ms": 11.5, "cpu_ms": 0.0})"),
            R"(every "cpu_ms" is 0)");
  CHECK_HAS(after_change("Name,Time (s)\na,0.01\nb,0.00\n", "Name,Time (s)\na,0.00\nb,0.00\n"), "PASS");
}

TEST_CASE("a shape holds the keys beside the events, but not what describes the run") {
  const std::string keys =
      R"("distributedInfo": {"world_size": 2}, "model": "resnet", "host": "a", "made": "2026-01-02", )";
  const auto with = [&](const char* from, const char* to) {
    return after_change(spans(40, 30, keys), spans(40, 30, replace_all(keys, from, to)));
  };
  CHECK_HAS(with("2}", "1}"), "diff.value");
  CHECK_HAS(with(R"("model": "resnet",)", ""), "diff.missing");
  CHECK_HAS(with(R"("a", "made": "2026)", R"("b", "made": "2027)"), "PASS");
  const std::string lost = after_change(spans(40, 30, keys), spans(40, 30), R"(, "keep": ["host"])");
  CHECK_HAS(lost, "FAIL c");
}

TEST_CASE("a shape notices masked ids that no longer differ") {
  const std::string distinct = spans(40, 30, "", R"(, "args": {{"correlation": 7{0}, "request_uuid": "a{0}"}})");
  CHECK_HAS(after_change(distinct, replace_all(distinct, "a2", "a1")), R"(values of "request_uuid" repeat)");
  CHECK_HAS(after_change(distinct, replace_all(distinct, "a2", "a9")), "PASS");
}

TEST_CASE("a count counts, though its name has the word time") {
  for (const std::string header : {"times_called", "Num Times", "time_steps"})
    CHECK_HAS(after_change("Name," + header + ",Total (ms)\na,3,1.5\n", "Name," + header + ",Total (ms)\na,4,1.5\n"),
              "diff.value");
  CHECK_HAS(after_change("Name,Times\na,3\n", "Name,Times\na,4\n"), "PASS");
}

TEST_CASE("a shape notices a table that is no longer sorted") {
  const auto table = [](int first, int last) {
    std::string text = fmt::format("Name,Total (ms)\na,{}.5\n", first);
    for (int i = 0; i < 6; ++i) text += fmt::format("{},{}.5\n", static_cast<char>('b' + i), 70 - 10 * i);
    return text + fmt::format("z,{}.5\n", last);
  };
  CHECK_HAS(after_change(table(90, 5), table(5, 90)), "table 1 is not sorted");
  CHECK_HAS(after_change(table(90, 5), table(80, 6)), "PASS");
  CHECK_HAS(after_change(table(5, 90), table(6, 80)), "PASS");
}

TEST_CASE("a shape notices a kind of warning that it did not have") {
  const std::string sound = spans(40, 30, "", "");
  const auto with_span_at = [&](int start) {
    return replace_all(
        sound, "]}",
        fmt::format(R"(, {{"ph": "X", "cat": "gpu_kernel", "name": "k", "pid": 1, "tid": 3, "ts": 100, "dur": 40}},
        {{"ph": "X", "cat": "gpu_kernel", "name": "k", "pid": 1, "tid": 3, "ts": {}, "dur": 40}}]}})",
                    start));
  };
  CHECK_HAS(after_change(with_span_at(200), with_span_at(120)), "This is new: the warning span.overlap.");
  CHECK_HAS(after_change(with_span_at(110), with_span_at(120)), "PASS");
  CHECK_HAS(after_change(with_span_at(200), with_span_at(120), R"(, "off": {"span.overlap": "by design"})"), "PASS");
}

TEST_CASE("a pin holds the rows that showed its fault, and a rule can be off for some rows") {
  const auto table = [](const char* a, const char* b) {
    return fmt::format("Name,Calls,Total (ms)\na,2,{}\nb,2,{}\n", a, b);
  };
  for (const char* keys :
       {R"(, "must_flag": ["time.negative"])", R"(, "must_flag": [{"rule": "time.negative", "names": ["a"]}])",
        R"(, "off": {"time.negative": {"names": ["a"], "reason": "a balance"}})"}) {
    INFO(keys);
    CHECK_HAS(after_change(table("-0.001", "6.0"), table("-0.002", "7.0"), keys), "PASS");
    CHECK_HAS(after_change(table("-0.001", "6.0"), table("-5.0", "-6.0"), keys), "FAIL");
  }
  CHECK_HAS(after_change(spans(-4, 30), spans(-4, -3), R"(, "must_flag": ["time.negative"])"),
            R"(time.negative on "add")");
}

TEST_CASE("a shape can leave out keys, and what lies below a depth") {
  const auto nested = [](const char* leaf, const char* args) {
    return fmt::format(R"([{{"ph": "X", "name": "step", "pid": 1, "tid": 1, "ts": 100, "dur": 90, "args": {{{}}}}},
        {{"ph": "X", "name": "{}", "pid": 1, "tid": 1, "ts": 110, "dur": 50}}])",
                       args, leaf);
  };
  CHECK_HAS(after_change(nested("a", R"("n": 1)"), nested("a", ""), R"(, "ignore": ["key:.*"])"), "PASS");
  CHECK_HAS(after_change(nested("a", R"("n": 1)"), nested("b", ""), R"(, "ignore": ["key:.*"])"), "FAIL");
  CHECK_HAS(after_change(nested("a", ""), nested("b", ""), R"(, "depth": 1)"), "PASS");
  CHECK_HAS(after_change(nested("a", ""), nested("b", ""), R"(, "depth": 2)"), "FAIL");
}

TEST_CASE("a shape that keeps dur holds every length and gap") {
  CHECK_HAS(after_change(spans(40, 30), spans(40, 31), R"(, "keep": ["dur"])"), R"x("(self)" of "add [op]" changed)x");
  CHECK_HAS(after_change(spans(40, 30), replace_all(spans(40, 30), "350", "351"), R"(, "keep": ["dur"])"), "(after)");
  CHECK_HAS(after_change(spans(40, 30), spans(40, 30), R"(, "keep": ["dur"])"), "PASS");
}

TEST_CASE("a long shape writes what repeats once, and loses nothing by it") {
  const auto layers = [](int odd) {
    std::string events;
    for (int i = 0; i < 150; ++i) {
      events += fmt::format(R"({0}{{"ph": "X", "name": "layer{1}", "pid": 1, "tid": 1, "ts": {2}00, "dur": 90}},
          {{"ph": "X", "name": "mm", "pid": 1, "tid": 1, "ts": {2}10, "dur": 50, "args": {{"rows": {3}}}}})",
                            i > 0 ? "," : "", i % 2, i + 1, i == odd ? 5 : 4);
    }
    return "[" + events + "]";
  };
  const Project project;
  project.write("out", layers(-1));
  const std::string shape = project.tracegold("show --shape out").printed;
  CHECK_HAS(shape, "  layer0  (=1)\n    mm  rows=4\n  layer1  (=1)\n    mm  rows=4\n  layer0  (like 1)\n");
  CHECK_HAS(after_change(layers(-1), layers(100)), R"("rows" of "mm" changed)");
  CHECK_HAS(after_change(layers(100), layers(100)), "PASS");
  project.write("broken.shape", replace_all(shape, "layer0  (=1)", "layer0"));
  CHECK_HAS(project.tracegold("diff broken.shape out").printed, "repeats one that is not above it");
}

TEST_CASE("shares hold a function's own weight, and those of a sampler's table") {
  std::string flat;
  for (int i = 0; i < 100; ++i) flat += fmt::format("main;f{} 100\n", i);
  CHECK_HAS(after_change(flat, "main 9900\nmain;f1 100\n"), R"(The own share of "main" was 0%, and is 99%.)");
  CHECK_HAS(after_change("main 500\nmain;a 500\n", flat + "main;a 10000\n"), "diff.share");
  const auto gprof = [](const char* first, const char* second, int calls) {
    return fmt::format(
        "  %   cumulative   self              self     total\n time   seconds   seconds    calls   s/call   s/call  "
        "name\n"
        " 75.00      3.00     3.00        {2}     {3:.2f}     {3:.2f}  {0}\n 25.00      4.00     1.00        {2}     "
        "{4:.2f}     {4:.2f}  {1}\n",
        first, second, calls, 3.0 / calls, 1.0 / calls);
  };
  CHECK_HAS(after_change(gprof("hot", "warm", 1), gprof("warm", "hot", 1)), "diff.share");
  CHECK_HAS(after_change(gprof("hot", "warm", 1), gprof("hot", "warm", 2)), "diff.value");
  CHECK_HAS(after_change(gprof("hot", "warm", 1), gprof("hot", "warm", 1)), "PASS");
}

TEST_CASE("a Kineto shape is the same however Python was started, and whatever it had imported") {
  const auto trace = [](const char* program, const std::string& frames) {
    return fmt::format(R"x({{"schemaVersion": 1, "deviceProperties": [], "traceEvents": [
        {{"ph": "M", "name": "process_name", "pid": 7, "tid": 0, "args": {{"name": "{0}"}}}},
        {{"ph": "M", "name": "thread_name", "pid": 7, "tid": 7, "args": {{"name": "thread 7 ({0})"}}}}, {1}
        {{"ph": "X", "cat": "python_function", "name": "t.py(3): test", "pid": 7, "tid": 7, "ts": 110, "dur": 80}}]}})x",
                       program, frames);
  };
  const auto frame = [](const char* name, int start, int length) {
    return fmt::format(
        R"({{"ph": "X", "cat": "python_function", "name": "{}", "pid": 7, "tid": 7, "ts": {}, "dur": {}}},)", name,
        start, length);
  };
  const std::string launched = frame("_pytest/main.py(3): wrap", 100, 99) +
                               frame("<frozen importlib._bootstrap>(1): _find_and_load", 120, 30) +
                               frame("m.py(1): <module>", 125, 15);
  CHECK_HAS(after_change(trace("python", launched), trace("pytest", "")), "PASS");
  const std::string by_script =
      edited(trace("python3.12", frame("pytest(10): <module>", 100, 99)), "7 (python3.12)", "7 (pytest)");
  CHECK_HAS(after_change(trace("python", ""), by_script), "PASS");
  CHECK_HAS(after_change(edited(trace("python", ""), "7 (python)", "7 (pt_main_thread)"), trace("python", "")), "FAIL");
  CHECK_HAS(after_change(trace("python", frame("own.py(1): f", 120, 30)), trace("pytest", "")), "FAIL");
}

TEST_CASE("an event's expectation can ask for arguments") {
  const std::string trace = spans(40, 30, "", R"(, "args": {{"dims": [4, {0}]}})");
  CHECK_HAS(after_change(trace, trace, R"(, "expect": [{"event": "copy", "args": {"dims": [4.0, 2]}, "count": 1}])"),
            "PASS");
  CHECK_HAS(after_change(trace, replace_all(trace, "4, 2", "4, 9"),
                         R"(, "expect": [{"event": "copy", "args": {"dims": [4, 2]}}])"),
            "Another one has");
}

TEST_CASE("a table's self time must be that of the trace beside it") {
  const Project project;
  project.write(
      "t.json",
      R"([{"ph": "X", "name": "step", "pid": 1, "tid": 1, "ts": 100, "dur": 900}, {"ph": "X", "name": "mm", "pid": 1, "tid": 1, "ts": 200, "dur": 600}])");
  project.write("right.csv", "Name,Calls,Self (us),Total (us)\nmm,1,600,600\nstep,1,300,900\n");
  project.write("wrong.csv", "Name,Calls,Self (us),Total (us)\nmm,1,600,600\nstep,1,200,900\n");
  CHECK(project.tracegold("check --same-run t.json right.csv").status == 0);
  CHECK_HAS(project.tracegold("check --same-run t.json wrong.csv").printed, "of self time");
}

}  // namespace
}  // namespace tracegold::testing
