#include "testing/catch.hpp"
#include "testing/project.hpp"

namespace tracegold::testing {
namespace {

const std::string kGolden = "# tracegold text 1\n> old\n";

// The cases "stays" and "group/demo", with their goldens.
void add_cases(const Project& project) {
  project.add_shell_case("stays", "echo stays");
  project.add_shell_case("group/demo", "echo demo");
  REQUIRE(project.tracegold("update").status == 0);
}

TEST_CASE("update --prune removes what tracegold wrote and no case owns") {
  const Project project;
  project.add_shell_case("stays", "echo stays");
  project.add_shell_case(
      "gone/deep", R"(echo '{"ts": 1.50, "name": "a"}' | tee a.json b.json; echo words >c.log)",
      R"("outputs": {"stdout": {}, "a.json": {"mask": ["ts"]}, "b.json": {"golden": "shape"}, "c.log": {}})");
  REQUIRE(project.shell("tracegold update && rm -r cases/gone && sed -i 's/$/\\r/' golden/gone/deep/*").status == 0);
  project.write("golden/stays/renamed.txt", "\xEF\xBB\xBF\r\n\n" + kGolden);
  CHECK_HAS(project.tracegold("update --prune --dry-run").printed, "would be removed golden/gone/deep/a.json");
  CHECK(project.files("golden").size() == 6);
  CHECK_HAS(project.tracegold("update --prune").printed, "1 passed, 0 failed; 5 goldens changed");
  CHECK(project.shell("find golden").printed == "golden\ngolden/stays\ngolden/stays/stdout.txt\n");
}

TEST_CASE("update --prune leaves what people put under golden/, and run is quiet about it") {
  const Project project;
  add_cases(project);
  project.write("golden/LICENSE", "Free to use.\n");
  project.write("golden/stays/NOTES.md", "A golden starts with\n# tracegold text 1\n");
  project.write("golden/other/about.txt", "# tracegold text goldens are made by update\n");
  project.write("golden/other/settings.json", "{\"b\": 1, \"a\": 2}\n");
  project.write("golden/other/cut.json", "{");
  project.write("outside/x.txt", kGolden);
  REQUIRE(project.shell("ln -s ../outside golden/folder; ln -s ../outside/x.txt golden/x.txt").status == 0);
  const auto before = project.files("golden");
  const Ran ran = project.tracegold("update --prune");
  CHECK(ran.status == 0);
  CHECK_HAS(ran.printed, "left golden/LICENSE: nothing shows that tracegold wrote it");
  CHECK(project.files("golden") == before);
  CHECK(project.has("golden/folder/x.txt"));
  CHECK(project.tracegold("run -j 1").printed == "PASS group/demo\nPASS stays\n2 passed, 0 failed\n");
}

TEST_CASE("update --prune leaves the whole folder of a case that may still want it") {
  const auto [mishap, selection, reason] = GENERATE(table<std::string, std::string, std::string>({
      {"sed -i 's/echo demo/false/' cases/group/demo/case.json", "", "group/demo did not pass"},
      {R"(sed -i 's/^{/{"requires": [{"program": "absent"}],/' cases/group/demo/case.json)", "", "did not pass"},
      {"echo { >cases/group/demo/case.json", "", "group/demo is broken"},
      {"true", "--shard 2/2", "was not part of this update"},
      {"mv cases/group/demo/case{,s}.json", "", "cases/group/demo/cases.json may be a misnamed case.json"},
      {"mv cases/group/demo/{case,test}.json", "", "test.json may be a misnamed case.json"},
      {"rm -r cases/group; ln -s nowhere cases/group", "", "cases/group is a dangling link"},
  }));
  const Project project;
  add_cases(project);
  project.write("golden/group/demo/renamed.txt", kGolden);
  const auto before = project.files("golden");
  project.write("golden/stays/renamed.txt", kGolden);
  REQUIRE(project.shell(mishap).status == 0);
  CHECK_HAS(project.tracegold("update --prune " + selection).printed, reason);
  CHECK(project.files("golden") == before);
}

TEST_CASE("a full run warns of goldens whose case has gone, and counts as before") {
  const auto [mishap, cause] = GENERATE(table<std::string, std::string>({
      {"mv cases/group/demo/case{,s}.json", "cases.json may be a misnamed case.json"},
      {"rm -r cases/group/demo; ln -s nowhere cases/group/demo", "cases/group/demo is a dangling link"},
      {"rm cases/group/demo/case.json; touch cases/group/demo/scenario.py", "update --prune"},
  }));
  const Project project;
  add_cases(project);
  REQUIRE(project.shell(mishap).status == 0);
  const Ran ran = project.tracegold("run");
  CHECK(ran.status == 0);
  CHECK_HAS(ran.printed, "warning golden.orphan  golden/group/demo\n");
  CHECK_HAS(ran.printed, cause);
  CHECK_HAS(ran.printed, "\n1 passed, 0 failed\n");
  const Value report = project.json_report("run");
  CHECK(member(report, "cases").items.size() == 1);
  CHECK(member(member(report, "findings").items.at(0), "rule").text == "golden.orphan");
}

TEST_CASE("only the first shard of a full run warns of orphans, and the warning is no pass") {
  const Project project;
  for (const char* name : {"a", "b"})
    project.add_shell_case(name, "true", R"("requires": [{"program": "absent"}], "outputs": {"stdout": {}})");
  project.write("golden/gone/stdout.txt", kGolden);
  const Ran first = project.tracegold("run --shard 1/2");
  CHECK_HAS(first.printed, "golden.orphan");
  CHECK(first.status == 77);
  for (const char* arguments : {"run --shard 2/2", "run a"}) {
    const Ran ran = project.tracegold(arguments);
    CHECK(ran.status == 77);
    CHECK_FALSE(contains(ran.printed, "golden.orphan"));
  }
}

}  // namespace
}  // namespace tracegold::testing
