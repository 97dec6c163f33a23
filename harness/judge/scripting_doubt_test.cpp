#include "testing/catch.hpp"
#include "testing/project.hpp"

namespace tracegold::testing {
namespace {

// A span of no length, written after the probe's steps.
std::string judged_after(const std::string& steps) {
  const Project project;
  project.write("trace.json", R"([{"ph": "X", "name": "a", "pid": 1, "tid": 1, "ts": 0, "dur": 0}])");
  project.add_shell_case("c", "tracegold-clock-probe " + steps + "; cp ${root}/trace.json .", R"("clocks": "scripted",
      "outputs": {"trace.json": {"golden": "none", "expect": [{"event": "a", "min": "1ms"}]}})");
  return project.tracegold("run").printed;
}

TEST_CASE("a finding says that scripting may have caused it, and only where the run gave cause") {
  CHECK_HAS(judged_after("pool"), "Scripted clocks may have caused this: worker threads");
  const std::string plain = judged_after("worker");
  CHECK_HAS(plain, "error expect.bounds");
  CHECK_FALSE(contains(plain, "may have caused"));
}

TEST_CASE("a sampler that no timer drives is refused by name, and new gives it shares on real clocks") {
  const Project project;
  const auto [step, cause] = GENERATE(table<std::string, std::string>(
      {{"sampling-thread", "samples from a thread of its own"}, {"sampling-process", "samples another process"}}));
  project.write("w.sh", "tracegold-clock-probe " + step + R"sh(
      echo "main;heavy $((${HEAVY:-300} + $$ % 7))" >s.folded; echo "main;light ${LIGHT:-100}" >>s.folded)sh");
  const Ran made = project.tracegold("new c --runs 3 --clocks scripted -- sh w.sh");
  CHECK(made.status == 0);
  CHECK_HAS(made.printed, cause);
  CHECK_FALSE(contains(project.read("cases/c/case.json"), "scripted"));
  CHECK(project.shell("HEAVY=100 LIGHT=300 tracegold run").status == 1);
}

TEST_CASE("new gives a sampler on a scripted timer an exact call tree") {
  const Project project;
  project.write(
      "w.sh",
      R"sh(printf 'main;heavy %s\nmain;light %s\n' $(tracegold-clock-probe itimer-prof spin-3 signals $MORE spin-3 signals) >s.folded)sh");
  REQUIRE(project.tracegold("new c --runs 2 --clocks scripted -- sh w.sh").status == 0);
  CHECK(project.tracegold("run").status == 0);
  CHECK(project.shell("MORE=spin-3 tracegold run").status == 1);
}

}  // namespace
}  // namespace tracegold::testing
