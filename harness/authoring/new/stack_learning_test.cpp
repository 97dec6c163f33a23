#include "base/text/strings.hpp"
#include "testing/catch.hpp"
#include "testing/project.hpp"

namespace tracegold::testing {
namespace {

// $n is another number in each run.
void write_profiler(const Project& project, const std::string& lines) {
  project.write("profiler.sh",
                "here=$(dirname \"$0\"); echo >>\"$here/runs\"; n=$(wc -l <\"$here/runs\")\nprintf '%s\\n' " + lines +
                    " >stacks.folded\n");
}

void check_audit(const Project& project) {
  const Ran audit = project.tracegold("audit a");
  INFO(audit.printed);
  CHECK(audit.status == 0);
  for (const char* fault : {"caught swapped weights", "caught a lost caller", "caught a wrong period"})
    CHECK(contains(audit.printed, fault));
}

TEST_CASE("new writes a case for a sampler that fails when the split is reversed") {
  const Project project;
  write_profiler(project, R"x("main;heavy $((150 + n))" "main;light $((52 - n))" "main;rare$n 1")x");
  REQUIRE(project.tracegold("new a --runs 2 -- sh ./profiler.sh").status == 0);
  CHECK(contains(project.read("cases/a/case.json"), R"({"frame": "heavy", "share": "75%", "inside": "main"})"));
  check_audit(project);

  write_profiler(project, R"("main;heavy 50" "main;light 150")");
  const Ran reversed = project.tracegold("run a");
  CHECK(reversed.status == 1);
  CHECK(contains(reversed.printed, "expect.share"));
  CHECK(contains(reversed.printed, "diff.share"));
}

TEST_CASE("new roots an exact call tree where the rest varies") {
  const Project project;
  write_profiler(project, R"("start;load $n" "start;work;heavy 300" "start;work;light 100")");
  REQUIRE(project.tracegold("new a --runs 2 -- sh ./profiler.sh").status == 0);
  CHECK(contains(project.read("cases/a/case.json"), R"("root": "work")"));
  CHECK(contains(project.read("golden/a/stacks.folded.shape"), "heavy  samples=300"));
  check_audit(project);
}

TEST_CASE("new takes no root whose cost depends on the environment, nor one outside main") {
  const Project project;
  write_profiler(
      project,
      R"x("start;load 900" "start;main;getenv $(env | wc -l)" "start;main;work;heavy 3000" "start;main;work;light 1000")x");
  REQUIRE(project.tracegold("new a --runs 2 -- sh ./profiler.sh").status == 0);
  CHECK(contains(project.read("cases/a/case.json"), R"("root": "work")"));
}

TEST_CASE("new widens the margin for a noisy sampler, and does not hide the split below a root") {
  const Project project;
  write_profiler(project, R"x("main;heavy $((1340 + n % 2 * 350))" "main;light $((661 - n % 2 * 350))")x");
  REQUIRE(project.tracegold("new a --runs 2 -- sh ./profiler.sh").status == 0);
  CHECK_FALSE(contains(project.read("cases/a/case.json"), R"("root")"));
  check_audit(project);
}

TEST_CASE("audit loses no caller above the root") {
  const Project project;
  write_profiler(project, R"x("start;main $((150 + n))" "start;main;light 50" "load 9")x");
  REQUIRE(project.tracegold("new a --runs 2 -- sh ./profiler.sh").status == 0);
  check_audit(project);
}

TEST_CASE("audit says what a weak case for a sampler misses") {
  const Project project;
  project.add_shell_case("a", "echo 'main;heavy 150'; echo 'main;light 50'",
                         R"("outputs": {"stdout": {"golden": "none", "expect": [{"frame": "heavy"}]}})");
  const Ran audit = project.tracegold("audit a");
  CHECK(audit.status == 1);
  for (const char* fault : {"not notice swapped weights", "not notice a lost caller", "not notice a wrong period"})
    CHECK(contains(audit.printed, fault));
}

}  // namespace
}  // namespace tracegold::testing
