#include <fmt/format.h>

#include "base/text/strings.hpp"
#include "input/json/json.hpp"
#include "testing/catch.hpp"
#include "testing/project.hpp"

namespace tracegold::testing {
namespace {

struct Behaviour {
  std::string line;
  std::string rule;  // none where the case passes
};

TEST_CASE("2,000 scenarios that misbehave get the right status each, and leave nothing behind", "[stress]") {
  // Each process that is left behind would hold a lock on this file.
  const std::string holder = "flock --shared ${root}/held sleep 600";
  const std::vector<Behaviour> behaviours{{"true", ""},
                                          {holder + " &", ""},
                                          {"setsid " + holder + " &", ""},
                                          {"timeout 600 " + holder + " &", ""},
                                          {"head -c 3000000 /dev/zero >&2; mkdir -p a/b; chmod 0 a", ""},
                                          {"exit 3", "scenario.exit"},
                                          {"kill -SEGV $$", "scenario.signal"},
                                          {"yes", "input.limit"},
                                          {"trap '' TERM; " + holder, "scenario.timeout"},
                                          {"kill -STOP $$", "scenario.timeout"}};
  const Project project;
  std::map<std::string, std::string> wanted;
  size_t failing = 0;
  for (size_t i = 0; i < 2000; ++i) {
    const Behaviour& behaviour = behaviours[i % behaviours.size()];
    const std::string name = std::to_string(i);
    project.add_shell_case(name, "echo ok; " + behaviour.line,
                           fmt::format(R"("timeout": "{}", "outputs": {{"stdout": {{}}}})",
                                       behaviour.rule == "scenario.timeout" ? "50ms" : "5min"));
    project.write("golden/" + name + "/stdout.txt", "# tracegold text 1\n> ok\n");
    wanted[name] = behaviour.rule;
    failing += behaviour.rule.empty() ? 0 : 1;
  }

  // So few descriptors are allowed that one lost in every tenth case would use them up.
  project.shell("ulimit -n 128 -c 0; tracegold run -j 8 --limit output-bytes=64K --format json >report.json");
  const Value report = read_json(memory_source(project.read("report.json"), "")).root;
  std::map<std::string, std::string> got;
  for (const Value& entry : member(report, "cases").items) got[member(entry, "name").text.str()];
  for (const Value& finding : member(report, "findings").items)
    got[member(finding, "case").text.str()] += member(finding, "rule").text;
  for (const auto& entry : wanted) REQUIRE(got.at(entry.first) == entry.second);
  CHECK(project.shell("flock --nonblock held true").status == 0);
  CHECK(project.shell("ls tmp | wc -l").printed == fmt::format("{}\n", failing));
}

TEST_CASE("a kill at any moment of update leaves each golden wholly old or wholly new", "[stress]") {
  const Project project;
  for (int i = 0; i < 20; ++i) project.add_shell_case(std::to_string(i), "yes $WORD | head -n 2000");
  REQUIRE(project.shell("WORD=old tracegold update").status == 0);
  const std::string old_golden = project.read("golden/0/stdout.txt");

  for (int round = 1; round <= 30; ++round) {
    project.shell(
        fmt::format("WORD={} timeout -s KILL 0.{:03} tracegold update", round % 2 == 0 ? "old" : "new", 5 * round));
    for (int i = 0; i < 20; ++i) {
      const std::string golden = project.read(fmt::format("golden/{}/stdout.txt", i));
      REQUIRE((golden == old_golden || golden == replace_all(old_golden, "> old", "> new")));
    }
  }
  CHECK(project.shell("WORD=new tracegold update --prune").status == 0);
  CHECK(project.files("golden").size() == 20);
}

}  // namespace
}  // namespace tracegold::testing
