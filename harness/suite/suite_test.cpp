#include "testing/catch.hpp"
#include "testing/project.hpp"

namespace tracegold::testing {
namespace {

void add_cases(const Project& project) {
  for (const char* name : {"a/one", "a/two", "a/two/deep", "b"}) project.add_shell_case(name, "true");
}

TEST_CASE("cases are selected by name, folder, glob or path") {
  const Project project;
  add_cases(project);
  CHECK(project.tracegold("list --names").printed == "a/one\na/two\na/two/deep\nb\n");
  CHECK(project.tracegold("list --names a/two").printed == "a/two\n");
  CHECK(project.tracegold("list --names a/").printed == "a/one\na/two\na/two/deep\n");
  CHECK(project.tracegold("list --names '*one' cases/b/case.json").printed == "a/one\nb\n");
  CHECK(project.shell("cd cases/a/one; tracegold list --names .").printed == "a/one\n");
}

TEST_CASE("shards part the selection") {
  const Project project;
  add_cases(project);
  CHECK(project.tracegold("list --names --shard 1/2").printed == "a/one\na/two/deep\n");
  CHECK(project.tracegold("list --names --shard 2/2").printed == "a/two\nb\n");
  CHECK(project.tracegold("list --shard 3/2").status == 2);
}

TEST_CASE("selecting nothing is an error") {
  const Project project;
  CHECK(project.tracegold("run").status == 2);
  add_cases(project);
  CHECK_HAS(project.tracegold("run a/on").printed, "Did you mean \"a/one\"?");
  CHECK(project.tracegold("run ../cases/../x").status == 2);
}

TEST_CASE("a misnamed case file is not passed over") {
  const Project project;
  project.write("cases/demo/case.yaml", "run: x");
  CHECK_HAS(project.tracegold("run").printed, "BROKEN demo");
}

}  // namespace
}  // namespace tracegold::testing
