#include <fmt/format.h>

#include "base/text/pattern.hpp"
#include "base/text/strings.hpp"
#include "testing/catch.hpp"
#include "testing/project.hpp"

namespace tracegold::testing {
namespace {

void add_specimen(const Project& project, const std::string& name, const std::string& arguments,
                  const std::string& output = "", const std::string& keys = "") {
  project.add_shell_case(name, fmt::format("exec tracegold-specimen {} trace top", arguments),
                         fmt::format(R"({}"outputs": {{"trace.json": {{"golden": "shape"{}}}}})", keys, output));
}

// The cells of a case's row in the table, with one blank between them.
std::string row_of(const Ran& ran, const std::string& name) {
  const auto row = Pattern(fmt::format("(?m)^{}  +(.*)$", name)).groups(ran.printed);
  const std::vector<std::string_view> words = split_words(row ? row->front() : "");
  return join({words.begin(), words.end()}, " ");
}

TEST_CASE("provoke passes healthy profilers under every condition") {
  const Project project;
  const std::string nap = R"(, "expect": [{"event": "nap", "count": 3, "min": "20ms", "max": "21ms"}])";
  const std::vector<std::string> clocks{"monotonic", "boot", "anchored", "anchored-last"};
  for (const std::string& clock : clocks) {
    const char* kind = clock.starts_with("anchored") ? "system" : "steady";
    add_specimen(project, clock, "--clock " + clock, fmt::format(R"({}, "roles": {{"clock": "{}"}})", nap, kind));
  }
  const Ran ran = project.tracegold("provoke");
  INFO(ran.printed);
  CHECK(ran.status == 0);
  for (const std::string& clock : clocks) CHECK(row_of(ran, clock) == "pass pass pass pass pass pass pass");
  CHECK_FALSE(project.has("golden"));
}

TEST_CASE("provoke finds each of the specimen's faults under the conditions that show it") {
  const Project project;
  for (const char* fault : {"boot-clock-site", "boot-calibration", "wrap32", "locale-printf"})
    add_specimen(project, fault, fmt::format("--clock monotonic --fault {}", fault));
  add_specimen(project, "system", "--clock system");
  add_specimen(project, "local-time", "--clock anchored --fault local-time", R"(, "roles": {"clock": "system"})");
  const Ran ran = project.tracegold("provoke");
  INFO(ran.printed);
  CHECK(ran.status == 1);
  CHECK(row_of(ran, "boot-clock-site") == "FAIL pass pass FAIL pass pass pass");
  CHECK(row_of(ran, "system") == "pass FAIL FAIL pass pass pass pass");
  CHECK(row_of(ran, "boot-calibration") == "pass pass pass FAIL pass pass pass");
  CHECK(row_of(ran, "wrap32") == "pass pass pass pass FAIL pass pass");
  CHECK(row_of(ran, "locale-printf") == "pass pass pass pass pass FAIL pass");
  CHECK(row_of(ran, "local-time") == "pass pass pass pass pass pass FAIL");
  CHECK_HAS(ran.printed, "It happened in a sleep inside \"nap\".");
}

TEST_CASE("provoke's advice pins the fault, and update refuses the case until then") {
  const Project project;
  const std::string fault = "--clock monotonic --fault system-calibration";
  const std::string under = R"("under": "step-forward")";
  const std::string pin = R"("must_flag": ["condition.duration"])";
  add_specimen(project, "demo", fault);
  const Ran found = project.tracegold("provoke --under step-forward");
  CHECK_HAS(found.printed, under + R"(, and its output "trace.json" )" + pin);
  CHECK_HAS(project.tracegold("provoke --under step-forward --format json").printed, R"("condition": "step-forward")");

  add_specimen(project, "demo", fault, "", under + ", ");
  CHECK(project.tracegold("update").status == 1);
  CHECK_FALSE(project.has("golden"));
  CHECK_HAS(project.tracegold("audit").printed, "has to pass before");
  add_specimen(project, "demo", fault, ", " + pin, under + ", ");
  CHECK(project.tracegold("update").status == 0);
  CHECK(project.tracegold("run").status == 0);
  CHECK(row_of(project.tracegold("provoke --under step-forward"), "demo") == "pinned");
  add_specimen(project, "demo", "--clock monotonic", ", " + pin, under + ", ");
  CHECK_HAS(project.tracegold("run").printed, "had to fire but did not");
}

TEST_CASE("provoke holds a fault of the undisturbed run against no condition") {
  const Project project;
  add_specimen(project, "demo", "--clock monotonic", R"(, "expect": [{"event": "nap", "count": 4}])");
  const Ran ran = project.tracegold("provoke --under apart --under suspend");
  CHECK(ran.status == 0);
  CHECK(row_of(ran, "demo") == "pass pass");
  CHECK_HAS(ran.printed, "The undisturbed run shows this");
}

TEST_CASE("provoke sees a change of shape, and a scenario that fails") {
  const Project project;
  const std::string outputs = R"("outputs": {"stdout": {"golden": "shape"}})";
  project.add_shell_case("rows", "echo Name Calls; echo a 1; [ $(date +%M -d @0) = 00 ] || echo extra 1", outputs);
  project.add_shell_case("exits", "echo Name Calls; echo a 1; [ $(date +%M -d @0) = 00 ]", outputs);
  const Ran ran = project.shell("TZ=UTC tracegold provoke --under time-zone --under comma-locale");
  CHECK_HAS(ran.printed, "error condition.shape under time-zone");
  CHECK_HAS(ran.printed, "error scenario.exit under time-zone");
  CHECK(row_of(ran, "rows") == "pass FAIL");
}

TEST_CASE("provoke does not call a condition that never reached the profiler a pass") {
  const Project project;
  project.add_case("canned", R"({"run": ["cat", "${case}/out.txt"], "outputs": {"stdout": {}}})");
  project.write("cases/canned/out.txt", "Name   Calls\na      1\n");
  project.add_case("recorded", R"({"outputs": {"out.txt": {}}})");
  const Ran ran = project.tracegold("provoke --under step-back --under time-zone");
  CHECK(ran.status == 77);
  CHECK(row_of(ran, "canned") == "not reached not reached");
  CHECK(row_of(ran, "recorded") == "skipped skipped");
  CHECK_HAS(ran.printed, "warning condition.unreached under step-back");
  const Ran misspelt = project.tracegold("provoke --under stepback");
  CHECK(misspelt.status == 2);
  CHECK_HAS(misspelt.printed, "step-back");
}

}  // namespace
}  // namespace tracegold::testing
