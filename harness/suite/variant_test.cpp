#include "testing/catch.hpp"
#include "testing/project.hpp"

namespace tracegold::testing {
namespace {

// Of its two outputs, one says which release wrote it.
void add_release_case(const Project& project, const std::string& name = "demo") {
  project.add_shell_case(name, "echo steady >same.txt; echo release $RELEASE",
                         R"("outputs": {"stdout": {}, "same.txt": {}})");
}

std::string goldens_of(const Project& project) {
  return project.shell("cd golden; find * -type f | LC_ALL=C sort").printed;
}

TEST_CASE("a variant stores only the goldens that differ, and drops one that no longer does") {
  const Project project;
  add_release_case(project);
  REQUIRE(project.tracegold("update").status == 0);
  const auto defaults = project.files("golden/demo");
  CHECK_HAS(project.shell("RELEASE=old tracegold update --variant old --dry-run").printed,
            "would be added golden/demo/@old/");
  CHECK(project.files("golden").size() == 2);
  CHECK_HAS(project.shell("RELEASE=old tracegold update --variant old").printed, "This variant is new");
  CHECK(goldens_of(project) == "demo/@old/stdout.txt\ndemo/same.txt\ndemo/stdout.txt\n");
  CHECK(project.shell("RELEASE=old TRACEGOLD_VARIANT=old tracegold run --strict").status == 0);
  CHECK(project.shell("RELEASE=old tracegold run").status == 1);
  CHECK(project.shell("TRACEGOLD_VARIANT=old tracegold run --strict --variant ''").status == 0);

  const Ran ran = project.shell("TRACEGOLD_VARIANT=old tracegold run");
  CHECK(ran.status == 1);
  CHECK_HAS(ran.printed, "tracegold update --variant old demo");
  CHECK_HAS(ran.printed, "Again:   tracegold run --variant old demo");
  CHECK_HAS(project.tracegold("update --variant old").printed, "removed golden/demo/@old/stdout.txt");
  CHECK_FALSE(project.has("golden/demo/@old"));
  CHECK(project.files("golden/demo") == defaults);
  CHECK(project.tracegold("run --variant old").status == 0);
}

TEST_CASE("what a variant's run kept is accepted for that variant alone") {
  const Project project;
  add_release_case(project);
  REQUIRE(project.shell("tracegold update && tracegold update --variant old").status == 0);
  REQUIRE(project.shell("mkdir kept; RELEASE=old tracegold run --variant old --scratch kept").status == 1);
  const Ran refused = project.tracegold("update --from kept");
  CHECK(refused.status == 2);
  CHECK_HAS(refused.printed, "Judge them with --variant old.");
  CHECK_HAS(project.shell("echo a | tracegold review --scratch kept").printed, "Nothing to review");
  CHECK_HAS(project.shell("echo a | tracegold review --scratch kept --variant old").printed, "1 golden accepted");
  CHECK(goldens_of(project) == "demo/@old/stdout.txt\ndemo/same.txt\ndemo/stdout.txt\n");
}

TEST_CASE("a variant has its own golden of a query, and a plain folder leaves run_ns() unchecked") {
  const Project project;
  project.add_shell_case("demo", R"(printf '[{"ph": "X", "name": "%s", "ts": 1, "dur": 2}]' ${RELEASE:-new} >t.json)",
                         R"j("queries": {"names": "select name from spans"}, "outputs": {"t.json": {"golden": "none"}},
                            "expect": [{"each": "select * from spans", "holds": "duration_ns <= run_ns()"}])j");
  REQUIRE(project.shell("tracegold update && RELEASE=old tracegold update --variant old").status == 0);
  CHECK(goldens_of(project) == "demo/@old/names.query\ndemo/names.query\n");
  CHECK(project.shell("RELEASE=old tracegold run --variant old").status == 0);
  CHECK(project.tracegold("run --variant old").status == 1);
  CHECK_HAS(project.tracegold("update --variant old").printed, "removed golden/demo/@old/names.query");

  project.write("plain/t.json", R"([{"ph": "X", "name": "new", "ts": 1, "dur": 2}])");
  const Ran ran = project.tracegold("run --from plain");
  CHECK(ran.status == 0);
  CHECK_HAS(ran.printed, "as far as it needs run_ns()");
}

TEST_CASE("a variant that is misspelt or malformed is refused") {
  const Project project;
  add_release_case(project);
  REQUIRE(project.shell("tracegold update && tracegold update --variant arm64").status == 0);
  for (const std::string command : {"run", "audit", "provoke", "list"}) {
    const Ran ran = project.tracegold(command + " --variant arm46");
    CHECK(ran.status == 2);
    CHECK_HAS(ran.printed, R"(Did you mean "arm64"?)");
  }
  for (const std::string name : {"../x", "a/b", ".a", "ARM", "a.txt"})
    CHECK_HAS(project.tracegold("update --variant " + name).printed, "cannot be a variant");
  project.write("golden/.variants",
                "\xEF\xBB\xBF"
                "arm64\r\n\r\nother");
  REQUIRE(project.tracegold("update --variant third").status == 0);
  for (const std::string name : {"arm64", "other", "third"})
    CHECK(project.tracegold("run --variant " + name).status == 0);
}

TEST_CASE("a variant's goldens are pruned by its own update, or with their case") {
  const Project project;
  add_release_case(project);
  add_release_case(project, "gone");
  REQUIRE(project.shell("tracegold update && for v in a b; do RELEASE=$v tracegold update --variant $v; done").status ==
          0);
  CHECK(project.tracegold("run --strict").status == 0);
  REQUIRE(project.shell("rm -r cases/gone; for d in . @a @b; do cp golden/demo/same.txt golden/demo/$d/was.txt; done")
              .status == 0);
  CHECK_HAS(project.tracegold("run").printed, "golden/gone/@a");
  REQUIRE(project.shell("RELEASE=a tracegold update --prune --variant a").status == 0);
  CHECK(goldens_of(project) ==
        "demo/@a/stdout.txt\ndemo/@b/stdout.txt\ndemo/@b/was.txt\ndemo/same.txt\ndemo/stdout.txt\ndemo/was.txt\n"
        "gone/same.txt\ngone/stdout.txt\n");
  REQUIRE(project.tracegold("update --prune").status == 0);
  CHECK(goldens_of(project) ==
        "demo/@a/stdout.txt\ndemo/@b/stdout.txt\ndemo/@b/was.txt\ndemo/same.txt\ndemo/stdout.txt\n");
}

TEST_CASE("a variant writes neither through a link nor among another case's goldens") {
  const Project project;
  add_release_case(project);
  REQUIRE(project.shell("tracegold update && mkdir outside && ln -s ../../outside golden/demo/@a").status == 0);
  CHECK_HAS(project.shell("RELEASE=a tracegold update --variant a").printed, "symbolic link");
  CHECK(project.files("outside").empty());
  add_release_case(project, "demo/@b");
  CHECK_HAS(project.shell("RELEASE=b tracegold update --variant b demo").printed, "Rename its folder");
  CHECK_FALSE(project.has("golden/demo/@b"));
}

TEST_CASE("a variant can change a case, and a mistake in that shows without it") {
  const Project project;
  const auto add = [&](const std::string& variants) {
    project.add_shell_case("demo", "echo $TEXT",
                           R"("env": {"TEXT": "[1,"},
      "outputs": {"stdout": {"golden": "none", "must_flag": ["json.syntax"]}}, "variants": )" +
                               variants);
  };
  add(R"({"mended": {"env": {"TEXT": "[1]"}, "outputs": {"stdout": {"must_flag": null, "golden": "exact"}}}})");
  CHECK(project.tracegold("update --variant mended").status == 0);
  CHECK(goldens_of(project) == "demo/@mended/stdout.txt\n");
  CHECK_HAS(project.tracegold("run").printed, "pinned json.syntax");
  add(R"({"mended": {"outputs": {"stdout": {"must_flg": null}}}})");
  CHECK_HAS(project.tracegold("run").printed, R"(the case has no "must_flg" here)");
  add(R"({"mended": {"envs": {}}})");
  CHECK_HAS(project.tracegold("run").printed, R"(Did you mean "env"?)");
  add(R"({"Mended": {}})");
  CHECK(project.tracegold("run").status == 2);
}

}  // namespace
}  // namespace tracegold::testing
