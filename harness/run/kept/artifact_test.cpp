#include <fmt/format.h>

#include "base/text/pattern.hpp"
#include "testing/catch.hpp"
#include "testing/project.hpp"

using namespace tracegold;
using namespace tracegold::testing;

namespace {

// The second project has the cases and goldens of the first, and what that kept, without hidden files.
void hand_over(const Project& ci, const Project& home) {
  REQUIRE(home.shell(fmt::format("cp -r {0}/cases . && (cp -r {0}/golden . || true) && mkdir got && "
                                 "mv {0}/out got/ && find got -name '.*' -delete",
                                 ci.path().string()))
              .status == 0);
}

std::vector<std::string> verdict(const Value& report) {
  std::vector<std::string> lines;
  for (const Value& finding : member(report, "findings").items) {
    lines.push_back(fmt::format("{} {} {} {}", member(finding, "severity").text, member(finding, "rule").text,
                                member(finding, "file").text, member(finding, "message").text));
  }
  return lines;
}

constexpr const char* kNap = R"(echo '[{"ph":"X","name":"nap","pid":1,"tid":1,"ts":0,"dur":900000000}]' >t.json)";

}  // namespace

TEST_CASE("a kept folder gives the verdict of its run on another machine") {
  const auto [line, rest, rule] = GENERATE(table<std::string, std::string, std::string>({
      {"echo fine; printf 'last\\0words' >&2; exit 3", R"("outputs": {"stdout": {}})", "scenario.exit"},
      {"echo fine; sleep 100", R"("timeout": "200ms", "outputs": {"stdout": {}})", "scenario.timeout"},
      {"echo fine; echo why >&2", R"("outputs": {"std*": {}})", "scenario.no-output"},
      {kNap, R"("outputs": {"t.json": {"golden": "none", "expect": [{"event": "nap", "max": "run"}]}})",
       "expect.bounds"},
      {"tracegold-specimen --fault mixed-clock trace", R"("clocks": "scripted", "outputs": {"trace.json": {}})",
       "clock.mixed"},
      {"tracegold-specimen --fault mixed-clock trace",
       R"("under": "apart", "outputs": {"trace.json": {"golden": "none"}})", "clock.mixed"},
  }));
  const Project ci;
  const Project home;
  ci.add_shell_case("demo", line, rest);
  const std::vector<std::string> there = verdict(ci.json_report("run --scratch out"));
  CHECK_HAS(join(there, "\n"), "error " + rule);
  hand_over(ci, home);
  const auto before = home.files("got");
  CHECK(join(verdict(home.json_report("run --from got")), "\n") ==
        replace_all(join(there, "\n"), std::string(1, '\0'), "\\x00"));
  CHECK(home.tracegold("update --from got").status == 1);
  CHECK_FALSE(contains(home.shell("yes a | tracegold review --from got").printed, "[a]ccept"));
  CHECK_FALSE(home.has("golden"));
  CHECK(home.files("got") == before);
}

TEST_CASE("goldens are made anew from a kept folder, with the other machine's paths taken out") {
  const Project ci;
  const Project home;
  ci.add_shell_case("gpu/demo", "echo in $PWD of ${case}; echo own >stdout",
                    R"("requires": [{"probe": ["sh", "-c", "test -n \"$GPU\""]}], "outputs": {"stdout": {}})");
  ci.add_shell_case("other", "echo other");
  CHECK(ci.shell("GPU=1 tracegold run gpu --scratch out").status == 1);
  hand_over(ci, home);
  const std::string carried = home.shell("cat got/out/*/tracegold-kept/golden/gpu/demo/stdout.txt").printed;
  CHECK_HAS(carried, "in ${scratch} of ${case}");
  home.shell("for f in got/out/*/tracegold-kept/golden/gpu/demo/*; do echo planted >$f; done");

  CHECK(home.tracegold("run gpu").status == 77);
  const Ran updated = home.tracegold("update --from got");
  CHECK(updated.status == 0);
  CHECK_HAS(updated.printed, "Not judged: 1 selected case");
  CHECK(home.files("golden") == std::map<std::string, std::string>{{"gpu/demo/stdout.txt", carried}});
  CHECK(home.tracegold("run --strict --from got/out/*").status == 0);
  CHECK(home.tracegold("diff golden/gpu/demo/stdout.txt got/out/*/tracegold-kept/stdout").status == 0);

  const Ran wrong = home.tracegold("update other --from got/out/*");
  CHECK(wrong.status == 2);
  CHECK_HAS(wrong.printed, "nothing of other");
  CHECK_HAS(wrong.printed, "\"gpu/demo\"");
}

TEST_CASE("a damaged or misleading kept folder is refused") {
  const auto [damage, said] = GENERATE(table<std::string, std::string>({
      {"rm tracegold-kept/run.json", "no such file"},
      {"truncate -s 40 tracegold-kept/run.json", "cannot be read"},
      {R"(sed -i 's,"demo","../demo",' tracegold-kept/run.json)", "not the name of a case"},
      {"sed -i s,finished,failed, tracegold-kept/run.json", "no error says how"},
      {R"(sed -i 's,"version": 1,"version": 2,' tracegold-kept/run.json)", "Upgrade"},
      {R"(sed -i 's,"under": "","under": "apart",' tracegold-kept/run.json)", "another \"under\""},
      {"ln -sf ../../private stdout", "leads out of its folder"},
  }));
  const Project project;
  project.add_shell_case("demo", "echo fine");
  project.write("private", "not for a golden\n");
  REQUIRE(project.shell("tracegold run --scratch out; cd out/* && " + damage).status == 0);
  const Ran ran = project.tracegold("update --from out");
  CHECK(ran.status == 2);
  CHECK_HAS(ran.printed, said);
  CHECK_FALSE(project.has("golden"));
}

TEST_CASE("a plain folder is judged, and what needs the run is said to be unchecked") {
  const Project project;
  const std::string outputs =
      R"("outputs": {"t.json": {"expect": [{"event": "nap", "min": "1s", "max": "run"}], "must_flag": ["clock.mixed"]}})";
  project.add_shell_case("demo", "false", outputs);
  project.shell(fmt::format("mkdir nap empty; cd nap; {}", kNap));
  const Ran updated = project.tracegold("update --from nap");
  CHECK(updated.status == 0);
  CHECK_HAS(updated.printed, "warning check.partial");
  CHECK_HAS(updated.printed, "the bound \"run\" on t.json");
  CHECK_HAS(updated.printed, "clock.mixed must fire");
  CHECK(project.tracegold("run --from nap").status == 0);
  CHECK(project.tracegold("run --strict --from nap").status == 1);
  CHECK_HAS(project.shell("sed -i s/900000000/9/ nap/t.json; tracegold run --from nap").printed, "error expect.bounds");
  for (const char* folder : {"empty", "absent", "nap/t.json", "''"})
    CHECK(project.tracegold(fmt::format("run --from {}", folder)).status == 2);

  project.add_shell_case("twin", "false", outputs);
  CHECK_HAS(project.tracegold("update --from nap").printed, "could be those of demo or twin");
  CHECK_HAS(project.shell("mkdir all; mv nap all/twin; tracegold run --from all").printed, "FAIL twin");
}

TEST_CASE("a plain folder leaves a weight of \"run\" unchecked, and checks the rest") {
  const Project project;
  project.add_shell_case("demo", "false", R"("outputs": {"s.folded": {"golden": "none", "roles": {"period": "10ms"},
      "expect": [{"frame": "heavy", "weight": "run", "inside": "main"}]}})");
  project.write("given/s.folded", "main;heavy 300\nmain;light 100\n");
  const Ran ran = project.tracegold("run --from given");
  CHECK(ran.status == 0);
  CHECK_HAS(ran.printed, "the bound \"run\" on s.folded");
  project.write("given/s.folded", "other;heavy 300\nmain;light 100\n");
  CHECK(project.tracegold("run --from given").status == 1);
}

TEST_CASE("diff against a case's golden applies the case's settings") {
  const Project project;
  project.add_shell_case("a/b", R"(echo '{"host": "one", "calls": 3}' >r.json)",
                         R"("outputs": {"r.json": {"mask": ["host"]}})");
  REQUIRE(project.tracegold("update").status == 0);
  project.write("same.json", R"({"host": "two", "calls": 3})");
  project.write("other.json", R"({"host": "two", "calls": 4})");
  for (const char* files : {"golden/a/b/r.json same.json", "same.json golden/a/b/r.json"}) {
    const Ran ran = project.tracegold(fmt::format("diff {}", files));
    CHECK(ran.status == 0);
    CHECK_HAS(ran.printed, "settings of r.json in cases/a/b/case.json");
  }
  CHECK(project.tracegold("diff golden/a/b/r.json other.json").status == 1);
  CHECK(project.tracegold("diff --absolute 1 golden/a/b/r.json other.json").status == 0);
  CHECK_FALSE(contains(project.tracegold("diff same.json other.json").printed, "settings"));
}

TEST_CASE("diff steadies an output under scripted clocks, as run does") {
  const Project project;
  project.add_shell_case("demo", "tracegold-specimen trace", R"("clocks": "scripted", "outputs": {"trace.json": {}})");
  REQUIRE(project.shell("tracegold run --scratch out; tracegold update --from out").status == 0);
  CHECK(project.tracegold("diff golden/demo/trace.json out/*/trace.json").status == 0);
  CHECK(project.tracegold("diff out/*/trace.json golden/demo/trace.json").status == 0);
  CHECK(project.shell("cp golden/demo/trace.json .; tracegold diff golden/demo/trace.json trace.json").status == 0);
  CHECK(
      project
          .shell(
              R"(sed -E 's/("dur": ?)/\11/' out/*/trace.json >slow.json; tracegold diff golden/demo/trace.json slow.json)")
          .status == 1);
}

TEST_CASE("a dry run shows the differences") {
  const Project project;
  project.add_shell_case("demo", R"(echo "{\"calls\": ${CALLS:-3}}" >r.json)", R"("outputs": {"r.json": {}})");
  CHECK_HAS(project.tracegold("update --dry-run").printed, "\"calls\": 3");
  REQUIRE(project.tracegold("update").status == 0);
  const auto before = project.files("golden");
  const Ran ran = project.shell("CALLS=4 tracegold update --dry-run");
  CHECK(ran.status == 0);
  CHECK_HAS(ran.printed, "Expected 3, got 4");
  CHECK(project.files("golden") == before);
}

TEST_CASE("the page's commands work on another machine, from the artifact") {
  const Project ci;
  const Project home;
  ci.add_shell_case("my demo", "echo Name,Calls; echo add,$CALLS");
  ci.add_shell_case("sound", "echo Name,Calls; echo add,1");
  REQUIRE(ci.shell("CALLS=1 tracegold update").status == 0);
  REQUIRE(ci.shell("CALLS=2 tracegold run --scratch $PWD/out --html out/page.html").status == 1);
  // A second job may judge what the first has kept.
  if (GENERATE(false, true)) REQUIRE(ci.shell("tracegold run --from $PWD/out --html out/page.html").status == 1);
  hand_over(ci, home);
  const std::string page = home.read("got/out/page.html");
  const auto run_command_under = [&](const std::string& label) {
    const auto command = Pattern(label + "</dt><dd><code>([^<]*)").groups(page);
    REQUIRE(command);
    return home.shell("ARTIFACT=$PWD/got; " + replace_all(command->front(), "&quot;", "\""));
  };
  CHECK_HAS(run_command_under("From the artifact").printed, "expected 1, got 2");
  CHECK(run_command_under("and to accept").status == 0);
  CHECK_HAS(home.read("golden/my demo/stdout.txt"), "| add  | 2");
  CHECK(run_command_under("From the artifact").status == 0);
}
