#include "testing/catch.hpp"
#include "testing/project.hpp"

namespace tracegold::testing {
namespace {

constexpr const char* kRanks =
    R"(mkdir -p out; for r in $RANKS; do echo '[{"ph":"X","name":"r'$r'","ts":1,"dur":5,"pid":1,"tid":1}]' >out/rank$r.json; done; )";

Ran judge_ranks(const Project& project, const std::string& ranks, const std::string& flags = "") {
  return project.shell("rm -rf out; RANKS='" + ranks + "'; " + kRanks + "tracegold judge --root . --name t " + flags +
                       " out");
}

TEST_CASE("a test that has lost a file fails, until its update removes the golden") {
  const std::string keys = GENERATE(" ", R"( --keys '{"golden": "exact"}')");
  const Project project;
  REQUIRE(judge_ranks(project, "0 1", "--update" + keys).status == 0);
  project.write("golden/t/NOTES.md", "Mine.\n");
  CHECK(judge_ranks(project, "0 1", keys).status == 0);
  const Ran lost = judge_ranks(project, "0", keys);
  CHECK(lost.status == 1);
  CHECK_HAS(lost.printed, "golden/t/rank1.json");
  CHECK_HAS(judge_ranks(project, "0", "--update" + keys).printed, "removed golden/t/rank1.json");
  CHECK(judge_ranks(project, "0", keys).status == 0);
  CHECK(project.files("golden").size() == 2);
}

TEST_CASE("a variant of a test can lack a file that the default has") {
  const Project project;
  REQUIRE(judge_ranks(project, "0 1", "--update").status == 0);
  REQUIRE(judge_ranks(project, "0", "--update --variant one").status == 0);
  CHECK(judge_ranks(project, "0", "--variant one").status == 0);
  CHECK(judge_ranks(project, "0 1", "--variant one").status != 0);
  CHECK(judge_ranks(project, "0 1").status == 0);
  CHECK(judge_ranks(project, "0").status == 1);
}

TEST_CASE("the goldens of a test are no orphans of cases, and go only when the test has") {
  const Project project;
  project.add_shell_case("c", "echo 1");
  REQUIRE(judge_ranks(project, "0", "--name old --update").status == 0);
  REQUIRE(judge_ranks(project, "0", "--name 'mm[cuda]' --update").status == 0);
  REQUIRE(project.tracegold("update --prune").status == 0);
  CHECK(project.tracegold("run --strict").status == 0);
  const std::string list = R"(printf 't\tnew\r\nt\tmm[cpu]\n' | tracegold judge --root . --living - )";
  CHECK(project.shell(list + "--name other --prune").printed.empty());
  CHECK_HAS(project.shell(list).printed, "would be removed golden/t/old/rank0.json.shape");
  CHECK(project.shell("tracegold judge --root . --living /dev/null --prune").status == 2);
  CHECK(project.files("golden").size() == 3);
  CHECK(project.shell(list + "--prune").status == 0);
  CHECK_FALSE(project.has("golden/t/old"));
  CHECK(project.files("golden").size() == 2);
}

TEST_CASE("update --prune stays within the selection, and removes only what has a stamp") {
  const Project project;
  for (const char* name : {"a", "gone", "group/gone", "group/stays"})
    project.add_shell_case(name, R"(echo '{"n": 1}')");
  REQUIRE(project.shell("tracegold update && rm -r cases/gone cases/group/gone").status == 0);
  project.write("golden/a/meta.json", "{\n  \"owner\": \"me\"\n}\n");
  project.write("golden/older/stdout.txt", "# tracegold text 3\n> of a case or of a test\n");
  const auto after = [&](const std::string& words) {
    REQUIRE(project.tracegold("update --prune " + words).status == 0);
    return project.shell("cd golden; find * -type f | sort | xargs dirname | xargs").printed;
  };
  CHECK(after("a") == "a a gone group/gone group/stays older\n");
  CHECK(after("group") == "a a gone group/stays older\n");
  CHECK(after("") == "a a group/stays older\n");
  CHECK(after("golden/older") == "a a group/stays\n");
}

TEST_CASE("update --from does not revert a golden that has changed since") {
  const std::string then = GENERATE("V=1 tracegold update", "true");
  const Project project;
  project.add_shell_case("demo", "echo value $V");
  REQUIRE(project.shell(then + "; V=2 tracegold run --scratch ci; cp -r golden before; V=3 tracegold update").status ==
          0);
  const Ran ran = project.tracegold("update --from ci");
  CHECK(ran.status == 2);
  CHECK_HAS(ran.printed, "has changed since");
  CHECK_HAS(project.read("golden/demo/stdout.txt"), "value 3");
  CHECK_HAS(project.shell("echo s | tracegold review --from ci").printed, "Accepting may undo that");
  // Another checkout of the same golden has not changed.
  CHECK(project.shell("rm -r golden; mv before golden; sed -i 's/$/\\r/' golden/demo/*; tracegold update --from ci")
            .status == 0);
  CHECK_HAS(project.read("golden/demo/stdout.txt"), "value 2");
}

TEST_CASE("no golden is made of a run that --repeat found flaky") {
  const std::string value = GENERATE("$((n == 3))", "$n");
  const Project project;
  project.add_shell_case("demo", "echo >>${root}/runs; n=$(wc -l <${root}/runs); echo value " + value);
  REQUIRE(project.shell("tracegold update && ! tracegold run --repeat 4 --scratch out").status == 0);
  const auto before = project.files("golden");
  CHECK_HAS(project.shell("echo a | tracegold review --scratch out").printed, "scenario.flaky");
  CHECK(project.tracegold("update --from out").status == 1);
  CHECK(project.files("golden") == before);
}

TEST_CASE("scratch folders are never made among goldens or cases") {
  const Project project;
  project.add_shell_case("demo", "echo $$");
  REQUIRE(project.shell("tracegold update && ln -s golden link").status == 0);
  for (const char* command :
       {"tracegold run --scratch golden", "tracegold run --scratch link/out", "TMPDIR=$PWD/cases tracegold run"})
    CHECK(project.shell(command).status == 2);
  CHECK(project.files("golden").size() == 1);
  CHECK(project.tracegold("run --scratch golden-out").status == 1);
}

TEST_CASE("a named pipe in the place of a golden or a case file is refused, not read") {
  const std::string file = GENERATE("golden/demo/stdout.txt", "cases/demo/case.json");
  const Project project;
  project.add_shell_case("demo", "echo 1");
  REQUIRE(project.shell("tracegold update && rm " + file + " && mkfifo " + file).status == 0);
  for (const std::string verb : {"run", "update"})
    CHECK_HAS(project.shell("timeout -s KILL 60 tracegold " + verb).printed, "not a regular file");
}

TEST_CASE("an emptied golden of a binary output is blamed, and regenerated") {
  const Project project;
  std::filesystem::create_directory(project.path() / "cases");
  std::filesystem::copy(source_path("harness/golden/stored/format3/cases/pprof-exact"), project.path() / "cases/demo");
  REQUIRE(project.shell("tracegold update && truncate -s 0 golden/demo/*").status == 0);
  CHECK_HAS(project.tracegold("run").printed, "golden.unreadable  golden/demo/");
  CHECK(project.shell("tracegold update && tracegold run").status == 0);
}

TEST_CASE("the printed commands work for any name of a case") {
  const std::string name = GENERATE("caf\xE9", "a\tb", "100%\x1B[0m 'x'", "two\nlines\n");
  const Project project;
  project.add_shell_case(name, "echo value $V");
  const Ran ran = project.shell(
      R"sh(V=1 tracegold update && export V=2 && bash -c "$(tracegold run | sed -n 's/^ *Accept: *//p')" && tracegold run &&
      ! V=3 tracegold run --scratch out && tracegold update --from out && V=3 tracegold run)sh");
  INFO(ran.printed);
  CHECK(ran.status == 0);
}

}  // namespace
}  // namespace tracegold::testing
