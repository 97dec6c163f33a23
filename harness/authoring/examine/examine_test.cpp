#include "authoring/examine/programs.hpp"
#include "base/text/strings.hpp"
#include "testing/catch.hpp"
#include "testing/project.hpp"

namespace tracegold::testing {
namespace {

constexpr const char* kOnSpecimen = "--language c --cflags '-finstrument-functions -rdynamic' -- tracegold-specimen ";

// A sampler that only reads the truth. FAULT names a function that it loses, and ONCE a file that makes it do so once.
constexpr const char* kSampler = R"py(
import json, os, runpy, sys
runpy.run_path(sys.argv[1], run_name="__main__")
lost = os.environ.get("FAULT")
if "ONCE" in os.environ:
    lost = lost if os.path.exists(os.environ["ONCE"]) else None
    if lost and "afterwards" in open("truth.jsonl").read():
        os.remove(os.environ["ONCE"])
with open(f"out{os.getpid()}.folded", "w") as out:
    for record in map(json.loads, open("truth.jsonl")):
        if record["bytes"] and record["name"] not in (lost, "workload") and not record["thread"]:
            print(";".join(["main", *record.get("callers", []), record["name"]]), round(record["cpu"] * 200), file=out)
)py";

TEST_CASE("each language has plain, and only programs of the fixed names, each in one file") {
  const std::set<std::string> fixed{"plain",      "names",       "threads",       "recursion", "exceptions",
                                    "generators", "signals",     "run-time-code", "deep",      "fork",
                                    "sleep",      "allocations", "jumps"};
  for (const char* language : {"python", "c", "javascript", "java"}) {
    const std::vector<Program> programs = programs_of(language, {});
    CHECK(programs.at(0).name == "plain");
    for (const Program& program : programs) {
      CHECK(fixed.contains(program.name));
      CHECK_HAS(program.source, "truth.jsonl");
      CHECK_FALSE(contains(program.source, "examine puts"));
    }
  }
}

TEST_CASE("examine says what is wrong with its command line") {
  const Project project;
  CHECK_HAS(project.tracegold("examine --language pyton -- x '${program}'").printed, R"(Did you mean "python"?)");
  CHECK_HAS(project.tracegold("examine jumps --language python -- x '${program}'").printed, "Programs: plain,");
  CHECK_HAS(project.tracegold("examine --language python -- x").printed, "where the program goes");
  const Ran absent = project.tracegold("examine --language python -- no-such-profiler '${program}'");
  CHECK(absent.status != 0);
  CHECK_HAS(absent.printed, "skip  The command does not work on the plain program.");
}

TEST_CASE("examine confirms a fault, shows how to see it again, and saves it as a pinned case", "[stress]") {
  const Project project;
  project.write("sampler.py", kSampler);
  const std::string command = " --language python --clocks scripted -- python3 sampler.py '${program}'";
  const Ran found =
      project.shell("FAULT=on_signal tracegold examine plain signals threads allocations --save mine" + command);
  CHECK(found.status == 1);
  for (const char* part :
       {"plain          pass  CPU time, within 1 %",
        R"(signals        FAIL  "on_signal" used 1 s of CPU time, and is not in the profile.)",
        "skip  The profiler records only the main thread.", "skip  The profiler measures time.", "Saved 2 cases"})
    CHECK_HAS(found.printed, part);
  project.write("printed", found.printed);
  CHECK(project
            .shell("rm tmp/*signals*/*.folded && eval \"$(sed -n 's/^  Again: //p' printed)\" && grep on_signal "
                   "tmp/*signals*/*.folded")
            .status == 0);
  CHECK(project.shell("FAULT=on_signal tracegold run").status == 0);
  CHECK_HAS(project.tracegold("run").printed, "truth.missing had to fire");
  CHECK_HAS(project.shell("FAULT=heavy tracegold run mine/plain").printed, "error truth.missing");
  CHECK_HAS(project.tracegold("examine --save mine" + command).printed, "exists already");

  const Ran once = project.shell("touch once; ONCE=$PWD/once FAULT=on_signal tracegold examine signals" + command);
  CHECK(once.status == 0);
  CHECK_HAS(once.printed, "One of two runs showed truth.missing");
}

TEST_CASE("examine finds known faults of released profilers", "[stress]") {
  const auto [tool, arguments, said] = GENERATE(table<std::string, std::string, std::string>(
      {{"python3", "run-time-code --language python -- python3 -m cProfile -o out.prof '${program}'",
        R"("twin" had 110 calls)"},
       {"node", "deep --language javascript -- node --cpu-prof '${program}'", "give examine --depth 25"},
       {"jfr", "names --language java -- java -XX:StartFlightRecording=filename=r.jfr,settings=profile '${program}'",
        "error truth.name"}}));
  const Project project;
  if (project.shell("command -v " + tool).status != 0) return;
  CHECK_HAS(project.tracegold("examine " + arguments).printed, said);
}

TEST_CASE("examine passes the specimen", "[stress]") {
  const Ran ran = Project().tracegold(std::string("examine ") + kOnSpecimen + "--program '${program}' trace");
  CHECK_HAS(ran.printed, "11 passed, 0 failed");
  CHECK(ran.status == 0);
  CHECK(Project()
            .tracegold(std::string("examine plain ") + kOnSpecimen + "--program '${program}' trace report summary top")
            .status == 0);
}

TEST_CASE("examine catches each of the specimen's switches that a program can reach", "[stress]") {
  const auto [fault, outputs, rule] =
      GENERATE(table<std::string, std::string, std::string>({{"mixed-clock", "trace", "clock.mixed"},
                                                             {"float32", "trace", "number.float32"},
                                                             {"sentinel", "trace summary", "number.sentinel"},
                                                             {"idle-row", "trace top", "idle.row"},

                                                             {"six-decimals", "trace report", "number.precision"}}));
  const Ran ran = Project().tracegold((fault == "float32" ? "examine sleep " : "examine plain ") +
                                      (kOnSpecimen + ("--fault " + fault)) + " --program '${program}' " + outputs);
  CHECK_HAS(ran.printed, "error " + rule);
}

}  // namespace
}  // namespace tracegold::testing
