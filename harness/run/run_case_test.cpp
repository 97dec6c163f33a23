#include <fmt/format.h>

#include "base/text/pattern.hpp"
#include "testing/catch.hpp"
#include "testing/project.hpp"

namespace tracegold::testing {
namespace {

const std::string kPrintsTable = R"(printf 'Name,Calls\nadd,%s\n' "${CALLS:-3}")";

TEST_CASE("a case fails without its golden, passes with it, and fails on a change") {
  const Project project;
  project.add_shell_case("demo/table", kPrintsTable);
  const Ran first = project.tracegold("run");
  CHECK(first.status == 1);
  CHECK_HAS(first.printed, "tracegold update demo/table");
  CHECK_FALSE(project.has("golden"));

  CHECK_HAS(project.tracegold("update --dry-run").printed, "would be added golden/demo/table/stdout.txt");
  CHECK_FALSE(project.has("golden"));
  CHECK_HAS(project.tracegold("update").printed, "1 golden changed");
  CHECK_HAS(project.tracegold("update").printed, "0 goldens changed");
  CHECK(project.tracegold("run").status == 0);

  const Ran changed = project.shell("CALLS=4 tracegold run");
  CHECK(changed.status == 1);
  CHECK_HAS(changed.printed, "expected 3, got 4");
  CHECK_HAS(changed.printed, "See golden/demo/table/stdout.txt:3");
}

TEST_CASE("update refuses each founding fault and leaves the goldens as they are") {
  const auto [fault, output, entry, rule] = GENERATE(table<std::string, std::string, std::string, std::string>({
      {"mixed-clock", "trace", R"("trace.json": {})", "clock.mixed"},
      {"float32", "trace", R"("trace.json": {})", "number.float32"},
      {"six-decimals", "report", R"("report.json": {}, "table.txt": {})", "number.precision"},
      {"sentinel", "summary", R"("summary.txt": {})", "number.sentinel"},
      {"idle-row", "top", R"("top.txt": {})", "idle.row"},
      {"idle-denominator", "top", R"("top.txt": {"roles": {"tables": [{"row_limit": 10}]}})", "idle.denominator"},
  }));
  const Project project;
  project.add_shell_case("demo", "tracegold-specimen --scripted $FAULT " + output, "\"outputs\": {" + entry + "}");
  REQUIRE(project.tracegold("update").status == 0);
  const auto before = project.files("golden");

  const Ran refused = project.shell("FAULT='--fault " + fault + "' tracegold update");
  CHECK(refused.status == 1);
  CHECK_HAS(refused.printed, "error " + rule);
  CHECK(project.files("golden") == before);
}

TEST_CASE("each way for a scenario to fail has its own message, with the end of standard error") {
  const auto [line, rule, said] = GENERATE(table<std::string, std::string, std::string>({
      {"exit 11", "scenario.exit", "exited with status 11"},
      {"kill -SEGV $$", "scenario.signal", "signal 11"},
      {"sleep 100", "scenario.timeout", "time limit of 1 s"},
      {"touch other.json", "scenario.no-output", "The files are: other.json"},
  }));
  const Project project;
  project.add_shell_case("demo", "echo last words >&2; " + line, R"("timeout": "1s", "outputs": {"trace.json": {}})");
  const Ran ran = project.tracegold("run");
  CHECK(ran.status == 1);
  CHECK_HAS(ran.printed, rule);
  CHECK_HAS(ran.printed, said);
  CHECK_HAS(ran.printed, "| last words");
}

TEST_CASE("a missing program fails a case, unless the case requires it") {
  const Project project;
  project.add_case("fails", R"({"run": ["no-such-profiler"], "outputs": {"stdout": {}}})");
  project.add_case(
      "skips",
      R"({"requires": [{"program": "no-such-profiler", "remedy": "Install it."}], "run": ["no-such-profiler"], "outputs": {"stdout": {}}})");
  project.add_shell_case("version", "true",
                         R"("requires": [{"probe": ["echo", "1.2"], "prints": "^2\\."}], "outputs": {"stdout": {}})");
  CHECK_HAS(project.tracegold("run fails").printed, "scenario.not-found");
  CHECK(project.tracegold("run skips version").status == 77);
  CHECK_HAS(project.tracegold("run skips").printed, "is not installed. Install it.");
  CHECK_HAS(project.tracegold("run version").printed, "but found \"1.2\"");
  CHECK_HAS(project.tracegold("run --no-skip skips").printed, "error scenario.skipped");
}

TEST_CASE("the scratch folder is kept only for a case that fails") {
  const Project project;
  project.add_shell_case("demo", kPrintsTable + " >table.csv", R"("outputs": {"t*.csv": {}})");
  REQUIRE(project.tracegold("update").status == 0);
  CHECK(std::filesystem::is_empty(project.path() / "tmp"));
  project.shell("CALLS=4 tracegold run");
  CHECK(project.shell("cat tmp/*/table.csv").printed == "Name,Calls\nadd,4\n");
}

TEST_CASE("a case without run checks the files in its folder, and must_flag has to fire") {
  const Project project;
  project.add_case("demo", R"({"outputs": {"table.csv": {"golden": "none", "must_flag": ["time.negative"]}}})");
  project.write("cases/demo/table.csv", "Name,Time (ms)\nadd,-3\n");
  CHECK(project.tracegold("run").status == 0);
  project.write("cases/demo/table.csv", "Name,Time (ms)\nadd,3\n");
  CHECK_HAS(project.tracegold("run").printed, "error expect.must-flag");
}

TEST_CASE("a mask that matches nothing breaks the case") {
  const Project project;
  project.add_shell_case("demo", kPrintsTable, R"("outputs": {"stdout": {"mask": ["Cals"]}})");
  const Ran ran = project.tracegold("update");
  CHECK(ran.status == 2);
  CHECK_HAS(ran.printed, "Did you mean \"Calls\"?");
  CHECK_FALSE(project.has("golden"));
}

TEST_CASE("paths of this machine stay out of a golden") {
  const Project project;
  project.add_shell_case("demo",
                         R"(printf '{"source": "%s/a.py", "log": "%s/log", "tool": "%s"}' ${case} "$PWD" ${tool})");
  REQUIRE(project.tracegold("update --var tool=/opt/x/tool").status == 0);
  CHECK(project.read("golden/demo/stdout.txt") ==
        "{\n  \"tracegold\": 4,\n  \"log\": \"${scratch}/log\",\n  \"source\": \"${case}/a.py\",\n  \"tool\": "
        "\"${tool}\"\n}\n");
  CHECK_HAS(project.tracegold("run").printed, "Define it with --var tool=VALUE");
}

TEST_CASE("a shape is advised only where runs were seen to vary") {
  const Project project;
  project.add_shell_case("varies", "tracegold-specimen trace", R"("outputs": {"trace.json": {}})");
  project.add_shell_case("rounds", R"(printf 'Name,Time (us)\nadd,%s\n' ${TIME:-31.65})");
  REQUIRE(project.tracegold("update").status == 0);
  CHECK_FALSE(contains(project.tracegold("run varies").printed, "shape"));
  const std::string varying = project.tracegold("run --repeat 2 varies").printed;
  CHECK_HAS(varying, "Give the output \"golden\": \"shape\"");
  CHECK_FALSE(contains(varying, "Accept:"));
  CHECK_FALSE(contains(varying, "tracegold review"));
  const std::string rounded = project.shell("TIME=31.64 tracegold run --repeat 2 rounds").printed;
  CHECK_HAS(rounded, "expected 31.65, got 31.64 (delta -0.01)");
  CHECK_HAS(rounded, "Again:   tracegold run --repeat 2 rounds");
  CHECK_HAS(rounded, "tracegold review rounds");
  CHECK_FALSE(contains(rounded, "shape"));
}

TEST_CASE("the mask that is advised for the scratch folder's name holds when it is pasted") {
  const Project project;
  project.add_shell_case("demo", "echo ran in $(basename $PWD)");
  const std::string refused = project.tracegold("update").printed;
  const auto advice = Pattern(R"(give the output ("mask_text": \[.*\]))").groups(refused);
  REQUIRE(advice.has_value());
  project.add_shell_case("demo", "echo ran in $(basename $PWD)",
                         R"("outputs": {"stdout": {)" + std::string(advice->front()) + "}}");
  CHECK(project.tracegold("update").status == 0);
  CHECK(project.tracegold("run").status == 0);
}

TEST_CASE("run --repeat shows a flaky case") {
  const Project project;
  project.add_shell_case("demo", "echo run >>${root}/runs; echo ok; test $(wc -l <${root}/runs) != 3");
  REQUIRE(project.tracegold("update").status == 0);
  CHECK_HAS(project.tracegold("run --repeat 4").printed, "flaky: it passed 3 of 4 runs");
  CHECK(project.tracegold("run --repeat 4").status == 0);
}

TEST_CASE("an interrupt ends the scenario's processes and writes nothing") {
  const Project project;
  project.add_shell_case("demo", "sleep 100 & echo $! >${root}/child; wait");
  const Ran ran = project.shell(
      "tracegold update & until [ -s child ]; do sleep 0.01; done; kill -INT $!; wait $!; echo status $?; kill -0 "
      "$(cat child)");
  CHECK_HAS(ran.printed, "input.interrupted");
  CHECK_HAS(ran.printed, "status 2");
  CHECK(ran.status == 1);  // of kill, which finds no such process
  CHECK_FALSE(project.has("golden"));
}

TEST_CASE("cases in parallel have folders of their own and no descriptor of another") {
  const Project project;
  for (int i = 0; i < 40; ++i) project.add_shell_case(fmt::format("many/{}", i), "ls -A; touch mine; ls /dev/fd/");
  REQUIRE(project.tracegold("update -j 8").status == 0);
  for (const auto& entry : project.files("golden")) CHECK(entry.second == "# tracegold text 4\n> 0\n> 1\n> 2\n> 3\n");
}

TEST_CASE("a mask that stops matching because the output changed is a difference") {
  const Project project;
  project.write("cases/demo/a.json", R"({"calls": 3, "token": 7})");
  project.add_case("demo", R"({"outputs": {"a.json": {"mask": ["token"]}}})");
  REQUIRE(project.tracegold("update").status == 0);
  project.write("cases/demo/a.json", R"({"calls": 3})");
  const Ran ran = project.tracegold("run");
  CHECK(ran.status == 1);
  CHECK_HAS(ran.printed, "error diff.missing");
  CHECK(project.tracegold("update").status == 2);
  project.add_case("demo", R"({"outputs": {"a.json": {"mask": ["tokn"]}}})");
  CHECK(project.tracegold("run").status == 2);
}

}  // namespace
}  // namespace tracegold::testing
