#include "testing/catch.hpp"
#include "testing/project.hpp"

namespace tracegold::testing {
namespace {

// Two outputs, each of which has the value of $WORD in every row.
void add_wordy_case(const Project& project) {
  project.add_shell_case("demo", "echo $WORD >a.txt; yes $WORD | head -n 3000 >b.txt",
                         R"("outputs": {"a.txt": {}, "b.txt": {}})");
  REQUIRE(project.shell("WORD=old tracegold update").status == 0);
}

TEST_CASE("a write that fails leaves every golden of the case as it was") {
  const Project project;
  add_wordy_case(project);
  const auto before = project.files("golden");
  // The limit on file size lets the scenario's 12 KB through, but not the golden's 18.
  const Ran ran = project.shell("ulimit -f 14; WORD=new tracegold update");
  CHECK(ran.status == 2);
  CHECK_HAS(ran.printed, "golden.unwritable");
  CHECK(project.files("golden") == before);
}

TEST_CASE("updates at once leave whole goldens and no draft") {
  const Project project;
  add_wordy_case(project);
  project.shell("for word in one two six ten; do WORD=$word tracegold update & done; wait");
  CHECK(project.files("golden").size() == 2);
  CHECK(project.shell("WORD=$(tail -c 4 golden/demo/a.txt) tracegold run").status == 0);
}

TEST_CASE("update follows no link out of golden/") {
  const std::string link = GENERATE("ln -s outside golden", "mkdir golden; ln -s ../outside golden/demo",
                                    "mkdir -p golden/demo; ln -s ../../outside/stdout.txt golden/demo/");
  const Project project;
  project.add_shell_case("demo", "echo new");
  project.write("outside/stdout.txt", "precious\n");
  CHECK(project.shell(link + "; tracegold update --prune").status == 2);
  CHECK(project.files("outside") == std::map<std::string, std::string>{{"stdout.txt", "precious\n"}});
}

TEST_CASE("an update with nothing to write clears the drafts of one that was killed") {
  const Project project;
  add_wordy_case(project);
  project.write("golden/demo/.tracegold-notes", "mine\n");
  const auto before = project.files("golden");
  project.write("golden/demo/.tracegold-draft-1", "# trace");
  project.write("golden/never/finished/.tracegold-draft-0", "");
  CHECK(project.shell("export WORD=old; tracegold run && tracegold update --dry-run --prune").status == 0);
  CHECK(project.files("golden").size() == before.size() + 2);
  CHECK_HAS(project.shell("WORD=old tracegold update").printed, "0 goldens changed");
  CHECK(project.files("golden") == before);
  CHECK_FALSE(project.has("golden/never"));
}

TEST_CASE("JSON that is a lone value equals its golden") {
  const Project project;
  project.add_shell_case("demo", "echo $VALUE >out.json", R"("outputs": {"out.json": {}})");
  CHECK(project.shell("export VALUE=null; tracegold update && tracegold run").status == 0);
  CHECK(project.shell("VALUE=12 tracegold run").status == 1);
  project.write("golden/demo/out.json", "# tracegold text 1\n> null\n");
  CHECK_HAS(project.shell("VALUE=null tracegold run").printed, "Text was expected");
}

TEST_CASE("update mends a damaged golden, but leaves one of a later format") {
  const Project project;
  project.add_shell_case("demo", "echo new");
  project.write("golden/demo/stdout.txt", "# tracegold text 1\n<<<<<<< HEAD\n");
  CHECK(project.tracegold("run").status == 2);
  CHECK(project.tracegold("update").status == 0);
  project.write("golden/demo/stdout.txt", "# tracegold text 5\n");
  CHECK(project.tracegold("update").status == 2);
  CHECK(project.read("golden/demo/stdout.txt") == "# tracegold text 5\n");
}

}  // namespace
}  // namespace tracegold::testing
