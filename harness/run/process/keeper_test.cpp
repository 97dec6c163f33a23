#include "testing/catch.hpp"
#include "testing/project.hpp"

namespace tracegold::testing {
namespace {

// A grandchild, one in a group of its own and a daemon. Each holds a lock on the file "held" for as long as it lives.
void add_case_with_descendants(const Project& project, const std::string& last_words) {
  project.write("cases/demo/scenario.sh", R"sh(cd "$1"
      for how in env "timeout 100" setsid; do $how flock --shared held sh -c 'echo >>started; exec sleep 100' & done
      until [ "$(cat started 2>/dev/null | wc -l)" = 3 ]; do sleep 0.01; done
      echo ok; touch ready; )sh" + last_words);
  project.add_case("demo", R"({"run": ["sh", "${case}/scenario.sh", "${root}"], "outputs": {"stdout": {}}})");
}

TEST_CASE("a scenario's descendants are gone when tracegold returns") {
  const Project project;
  add_case_with_descendants(project, "exit");
  CHECK(project.shell("tracegold update && flock --nonblock held true").status == 0);
}

TEST_CASE("a scenario's descendants do not outlive a SIGKILL of tracegold or of its group") {
  const std::string target = GENERATE("$!", "-$!");
  const Project project;
  add_case_with_descendants(project, "wait");
  const Ran ran = project.shell(
      "setsid tracegold update & until [ -e ready ]; do sleep 0.01; done; flock --nonblock held true || echo alive; "
      "kill -KILL -- " +
      target + "; flock --timeout 20 held echo gone");
  CHECK_HAS(ran.printed, "alive\ngone\n");
}

TEST_CASE("a daemon can serve the next command of its case") {
  const Project project;
  project.add_case("demo", R"({"run": [
      ["sh", "-c", "setsid sh -c 'echo $$ >daemon; exec sleep 100' & until [ -s daemon ]; do sleep 0.01; done"],
      ["sh", "-c", "kill -0 $(cat daemon) && echo served"]], "outputs": {"stdout": {}}})");
  CHECK(project.tracegold("update").status == 0);
  CHECK_HAS(project.read("golden/demo/stdout.txt"), "served");
}

TEST_CASE("the reader of tracegold's output is not killed") {
  const Project project;
  project.add_shell_case("demo", "echo ok");
  // With exec, tee is a child of tracegold itself.
  const Ran ran =
      project.shell("tracegold update >/dev/null; (exec tracegold run > >(tee log)) | cat; echo $PIPESTATUS");
  CHECK(ran.printed == "PASS demo\n1 passed, 0 failed\n0\n");
  CHECK(project.read("log") == "PASS demo\n1 passed, 0 failed\n");
}

TEST_CASE("children that tracegold inherited are left alive, and so are their orphans") {
  const Project project;
  project.add_shell_case("demo", "cd ${root}; touch running; until [ -e orphaned ]; do sleep 0.01; done; echo ok");
  const Ran ran = project.shell(R"((
      sleep 100 & echo $! >child
      { until [ -e running ]; do sleep 0.01; done; (sleep 100 & echo $! >orphan); touch orphaned; } &
      exec tracegold update
    ) && kill $(cat child) && kill $(cat orphan))");
  INFO(ran.printed);
  CHECK(ran.status == 0);
}

TEST_CASE("a scenario that kills or stops its parent fails, and tracegold goes on") {
  const Project project;
  project.add_shell_case("kills", "exec 9>${root}/held; flock 9; sleep 100 & kill -KILL $PPID; wait");
  project.add_shell_case("stops", "sleep 0.1; kill -STOP $PPID; sleep 100",
                         R"("timeout": "300ms", "outputs": {"stdout": {}})");
  const Ran ran = project.shell("tracegold run; flock --timeout 20 held echo gone");
  CHECK_HAS(ran.printed, "scenario.signal");
  CHECK_HAS(ran.printed, "scenario.timeout");
  CHECK_HAS(ran.printed, "0 passed, 2 failed\ngone\n");
}

}  // namespace
}  // namespace tracegold::testing
