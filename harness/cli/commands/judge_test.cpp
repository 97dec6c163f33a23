#include <set>

#include "case/given_case.hpp"
#include "testing/catch.hpp"
#include "testing/project.hpp"

namespace tracegold::testing {
namespace {

// A trace of one event that has just begun, or `hours` later, and the readings for --since.
std::string recorded(const std::string& file, const std::string& event, int hours = 0) {
  return "since=--since=$(date +%s%N),0; printf '[{\"ph\": \"X\", \"pid\": 1, \"tid\": 1, \"dur\": 0, \"name\": \"" +
         event + "\", \"ts\": %s}]' $(($(date +%s%6N) + " + std::to_string(hours) + " * 3600000000)) >" + file + "\n";
}

Ran judge_event(const Project& project, const std::string& event, const std::string& flags, int hours = 0) {
  return project.shell(recorded("t$$.json", event, hours) +
                       R"(tracegold judge $since --name f --name t --keys '{"roles": {"clock": "system"}}' )" + flags +
                       " t$$.json");
}

TEST_CASE("tests whose names differ never share a folder of goldens") {
  CHECK(name_of_test({"test_file", "TestA", "test_b"}) == "test_file/TestA/test_b");
  std::set<std::string> folders;
  const std::vector<std::string> names{
      "a b", "a-b", "A b", "a/b", "..", ".", "", "é", "è", "@v", std::string(300, 'x'), std::string(301, 'x')};
  for (const std::string& name : names) {
    const std::string folder = name_of_test({name});
    CHECK(is_case_name(folder));
    CHECK(folder.size() < 100);
    CHECK_FALSE(contains(folder, "/"));
    folders.insert(lower_case(folder));
  }
  CHECK(folders.size() == names.size());
}

TEST_CASE("a test's kept failure is accepted in another checkout, for its own goldens only") {
  const Project project;
  project.write("ci/.git", "");
  REQUIRE(judge_event(project, "load", "--root ci/a/tracegold --update").status == 0);
  REQUIRE(project.shell("cp -r ci mine").status == 0);
  CHECK(judge_event(project, "save", "--root ci/a/tracegold --scratch kept").status == 1);
  CHECK(judge_event(project, "other", "--root ci/b/tracegold --scratch kept").status == 1);
  REQUIRE(project.shell("mv kept artifact; rm -r ci t*.json").status == 0);
  const auto before = project.files("mine");

  CHECK_HAS(project.tracegold("update --from artifact").printed, "--root a/tracegold\n");
  CHECK(project.tracegold("update --root mine/a/tracegold --variant v --from artifact").status == 2);
  CHECK(project.tracegold("update --root mine/a/tracegold --from artifact --prune").status == 2);
  CHECK(project.tracegold("run --root mine/a/tracegold --from artifact").status == 1);
  CHECK(project.files("mine") == before);
  CHECK(project.shell("echo a | tracegold review --root mine/a/tracegold --from artifact").status == 0);
  CHECK_HAS(project.read("mine/a/tracegold/golden/f/t/output.json.shape"), "save");
  CHECK(project.tracegold("run --root mine/a/tracegold --from artifact f/t").status == 0);
}

TEST_CASE("a test's faulty output becomes no golden, then or from its kept folder") {
  const Project project;
  CHECK_HAS(judge_event(project, "load", "--root r --scratch kept --update", 1).printed, "error clock.mixed");
  CHECK_HAS(project.tracegold("update --root r --from kept").printed, "error clock.mixed");
  CHECK(project.files("r").empty());
}

TEST_CASE("a test's variant stores only what differs") {
  const Project project;
  REQUIRE(judge_event(project, "load", "--root r --update").status == 0);
  CHECK(judge_event(project, "load", "--root r --variant old --update").status == 0);
  CHECK_FALSE(project.has("r/golden/f/t/@old"));
  CHECK(judge_event(project, "load", "--root r --variant old").status == 0);
  CHECK_FALSE(contains(judge_event(project, "save", "--root r --variant old").printed, "tracegold update"));
  CHECK(judge_event(project, "save", "--root r --variant old --update").status == 0);
  CHECK(judge_event(project, "save", "--root r --variant old").status == 0);
  CHECK(judge_event(project, "load", "--root r").status == 0);
}

TEST_CASE("judge takes a folder, leaves no file out, and knows no run without --since") {
  const Project project;
  REQUIRE(project.shell("mkdir out\n" + recorded("out/1.json", "a") + recorded("out/2.json", "a", 1)).status == 0);
  const auto judge = [&](const std::string& keys) {
    return project.tracegold("judge --root r --name t --update out --keys '" + keys + "'");
  };
  CHECK(judge(R"({"files": 3})").status == 1);
  CHECK(judge(R"({"files": 2, "expect": [{"event": "a", "max": "run"}]})").status == 2);
  CHECK(judge(R"({"expect": [{"event": "a", "count": 2}], "outputs": {"1.json": {"expect": []}}})").status == 1);
  CHECK(judge(R"({"case": {"run": ["true"]}})").status == 2);
  CHECK(judge("[]").status == 2);
  CHECK(project.files("r").empty());
  CHECK(judge(R"({"files": 2, "roles": {"clock": "system"}})").status == 0);
  CHECK(project.files("r").size() == 2);
  CHECK(project.has("r/golden/t/2.json.shape"));
}

}  // namespace
}  // namespace tracegold::testing
