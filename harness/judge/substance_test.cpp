#include "testing/catch.hpp"
#include "testing/project.hpp"

namespace tracegold::testing {
namespace {

Ran update_of(const std::string& content, const std::string& settings, const std::string& file = "r.txt") {
  const Project project;
  project.write("cases/demo/" + file, content);
  project.add_case("demo", R"({"outputs": {")" + file + R"(": )" + settings + "}}");
  return project.tracegold("update");
}

constexpr const char* kSpan = R"([{"ph": "X", "name": "a", "ts": 1, "dur": 2, "pid": 1, "tid": 1}])";

TEST_CASE("check of a file that it did not understand is no pass") {
  const std::string content = GENERATE("Error: profiler not attached\n", R"({"status": "off"})",
                                       R"({"traceEvents": [], "samples": [{"ts": 1, "sf": 1}]})");
  const Project project;
  project.write("out", content);
  const Ran ran = project.tracegold("check out --junit j.xml");
  CHECK(ran.status == 2);
  CHECK_HAS(ran.printed, "UNCHECKED out");
  CHECK_HAS(project.read("j.xml"), "<error");
  CHECK(project.tracegold("check out --off check.nothing").status == 0);
}

TEST_CASE("a case that any output would pass is broken") {
  const auto [content, settings, file] = GENERATE(table<std::string, std::string, std::string>({
      {R"({"error": "failed", "steps": [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11], "elapsed_ms": 0})", R"({"golden": "none"})",
       "r.json"},
      {"hello 5\n", R"({"mask_text": [".*"]})", "r.txt"},
      {"hello 5\n", R"({"golden": "shape", "mask_text": [".+"]})", "r.txt"},
      {R"({"a": 10, "b": ["x"]})", R"({"mask": ["/**"]})", "r.json"},
      {R"({"a": 10, "b": "x"})", R"({"mask": ["a", "b"]})", "r.json"},
      {kSpan, R"({"mask": ["/*/*"]})", "r.json"},
      {"hello 5\n", R"({"golden": "none", "expect": [{"line": "hello", "at_least": 0}]})", "r.txt"},
      {kSpan, R"({"golden": "none", "expect": [{"event": "b", "at_least": 0}]})", "r.json"},
  }));
  const Ran ran = update_of(content, settings, file);
  CHECK(ran.status == 2);
  CHECK_HAS(ran.printed, "case.nothing");
}

TEST_CASE("a case in which one thing can still fail is sound") {
  const auto [content, settings, file] = GENERATE(table<std::string, std::string, std::string>({
      {"hello 5\n", R"({"mask_text": ["\\d+"]})", "r.txt"},
      {"hello 5\n", R"({"mask_text": [".*"], "expect": [{"line": "hello"}]})", "r.txt"},
      {R"({"a": 10, "b": "x"})", R"({"mask": ["a"]})", "r.json"},
      {"hello 5\n", R"({"golden": "none", "expect": [{"line": "hello", "at_least": 0, "at_most": 1}]})", "r.txt"},
      {kSpan, R"({"golden": "none", "expect": [{"event": "a", "at_least": 0, "max": "1s"}]})", "r.json"},
      {kSpan, R"({"golden": "none"})", "r.json"},
  }));
  CHECK_HAS(update_of(content, settings, file).printed, "1 passed");
}

TEST_CASE("an expectation on rows leaves the rules on stacks switched on") {
  const auto speedscope = [](const std::string& samples) {
    return R"({"$schema": "https://www.speedscope.app/file-format-schema.json",
        "shared": {"frames": [{"name": "main", "line": 1}, {"name": "heavy", "line": 2}]},
        "profiles": [{"type": "sampled", "name": "t", "unit": "seconds", "startValue": 0, "endValue": 2, "weights": [1, 1], "samples": )" +
           samples + "}]}";
  };
  const std::string settings = R"({"golden": "none", "expect": [{"row": "heavy"}]})";
  CHECK(update_of(speedscope("[[0, 1], [0]]"), settings, "s.json").status == 0);
  CHECK(update_of(speedscope("[[0, 7], [0]]"), settings, "s.json").status == 1);
  CHECK(update_of(speedscope("[[0, 1], [0], [0]]"), settings, "s.json").status == 1);
}

TEST_CASE("a bare relative tolerance of 1 or more is refused, and a percentage is not") {
  const auto with = [](const std::string& bound) {
    return update_of(R"({"a_ms": 10})", R"({"tolerance": {"a_ms": {"relative": )" + bound + "}}}", "r.json");
  };
  CHECK_HAS(with("5").printed, R"(write "5%")");
  CHECK(with("1").status == 2);
  CHECK(with("0.5").status == 0);
  CHECK(with(R"("500%")").status == 0);
  const Project project;
  project.write("a.json", R"({"a_ms": 10})");
  CHECK(project.tracegold("diff a.json a.json --relative 5").status == 2);
  CHECK(project.tracegold("diff a.json a.json --relative 5%").status == 0);
}

TEST_CASE("a probe that dies of a signal fails its case, and one that says no skips it") {
  const auto [probe, status] =
      GENERATE(table<std::string, int>({{"kill -SEGV $$", 1}, {"sh -c 'kill -ABRT $$'; exit $?", 1}, {"exit 1", 77}}));
  const Project project;
  project.add_shell_case("demo", "echo a",
                         R"("requires": [{"probe": ["sh", "-c", ")" + probe + R"("]}], "outputs": {"stdout": {}})");
  CHECK(project.tracegold("run").status == status);
}

TEST_CASE("under --from, a query fails on what does not depend on the length of the run") {
  const auto [holds, status] = GENERATE(table<std::string, int>({{"name = 'run_ns'", 1},
                                                                 {"name = 'b' AND duration_ns < run_ns()", 1},
                                                                 {"name = 'b' /* not run_ns() */", 1},
                                                                 {"name = 'a' AND duration_ns < run_ns()", 0},
                                                                 {"coalesce(run_ns(), 0) > 0", 0}}));
  const Project project;
  project.add_shell_case(
      "demo", "false",
      R"("outputs": {"t.json": {"golden": "none", "expect": [{"each": "SELECT * FROM spans", "holds": ")" + holds +
          R"("}]}})");
  project.write("plain/t.json", kSpan);
  CHECK(project.tracegold("run --from plain").status == status);
}

TEST_CASE("under --from, a case whose folder is empty fails") {
  const Project project;
  for (const char* name : {"a", "b"}) project.add_shell_case(name, "echo 1");
  REQUIRE(project.shell("tracegold update && mkdir -p plain/a && echo 1 >plain/a/stdout").status == 0);
  CHECK(project.tracegold("run --from plain").status == 0);
  CHECK_HAS(project.shell("mkdir plain/b; tracegold run --from plain").printed, "1 passed, 1 failed");
}

TEST_CASE("in a shape, a mask by index hides only that event's value") {
  const auto trace = [](int last) {
    std::string events;
    for (const int i : {0, 1, 2}) {
      events += std::string(i == 0 ? "[" : ",") + R"({"ph": "X", "name": "a", "pid": 1, "tid": 1, "dur": 1, "ts": )" +
                std::to_string(i * 10) + R"(, "args": {"mode": "m)" + std::to_string(i == 2 ? last : 1) + R"("}})";
    }
    return events + "]";
  };
  const Project project;
  project.write("a.json", trace(1));
  project.write("b.json", trace(2));
  CHECK(project.tracegold("diff --shape a.json b.json --mask /0/args/mode").status == 1);
  CHECK(project.tracegold("diff --shape a.json b.json --mask /2/args/mode").status == 0);
}

}  // namespace
}  // namespace tracegold::testing
