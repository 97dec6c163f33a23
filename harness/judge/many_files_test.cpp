#include "base/text/strings.hpp"
#include "testing/catch.hpp"
#include "testing/project.hpp"

namespace tracegold::testing {
namespace {

// Each argument is RANK:NAME:DURATION, and gives a gzipped trace whose file name is new in each run.
void add_writer(const Project& project) {
  project.write("write.sh", R"(mkdir -p log
for file; do
  rest=${file#*:}
  printf '{"distributedInfo": {"rank": %s}, "traceEvents": [
    {"ph": "X", "name": "%s", "pid": 1, "tid": 1, "ts": 10, "dur": %s}]}' "${file%%:*}" "${rest%:*}" "${rest#*:}" |
    gzip >"log/node_$$.$(date +%s%N).pt.trace.json.gz"
done
)");
}

void add_ranks(const Project& project, const std::string& files, const std::string& keys = R"("files": 2)") {
  add_writer(project);
  project.add_shell_case("job", "sh ${root}/write.sh " + files, R"("outputs": {"log/*.json.gz": {)" + keys + "}}");
}

TEST_CASE("many files each have a golden by rank, in whatever order they are written") {
  const Project project;
  add_ranks(project, "0:send:5 1:receive:7");
  REQUIRE(project.tracegold("update").status == 0);
  CHECK_HAS(project.read("golden/job/rank0.log_.json"), "send");
  CHECK_HAS(project.read("golden/job/rank1.log_.json"), "receive");
  add_ranks(project, "1:receive:7 0:send:5");
  CHECK(project.tracegold("run --repeat 2").status == 0);
  CHECK_HAS(project.tracegold("update --prune").printed, "0 goldens changed");

  add_ranks(project, "0:send:5 1:receive:8");
  const Ran ran = project.tracegold("run");
  CHECK(ran.status == 1);
  CHECK_HAS(ran.printed, "diff.value  log/node_");
  CHECK_HAS(ran.printed, "golden/job/rank1.log_.json");
}

TEST_CASE("globs that start alike each find their one file") {
  const Project project;
  const std::string outputs = R"("outputs": {"t1.*": {}, "./t1?.*": {}, "**/*.log": {}})";
  const std::string script = "echo one >t1.a; echo ten >t10.a; echo top >z.log";
  project.add_shell_case("job", script, outputs);
  REQUIRE(project.tracegold("update").status == 0);
  CHECK_HAS(project.read("golden/job/t1._.txt"), "one");
  CHECK_HAS(project.read("golden/job/t1_._.txt"), "ten");
  project.add_shell_case("job", script + "; echo two >t1.b", outputs);
  CHECK_HAS(project.tracegold("run").printed, "2 files match, where one must: t1.a, t1.b.");
}

TEST_CASE("many files must be as many as the case says") {
  const Project project;
  add_ranks(project, GENERATE("0:a:5", "0:a:5 1:a:5 2:a:5"));
  const Ran ran = project.tracegold("update");
  CHECK(ran.status == 1);
  CHECK_HAS(ran.printed, "but \"files\" asks for 2.\n    It matches: log/node_");
  CHECK_FALSE(project.has("golden"));
}

TEST_CASE("many files lose the golden of a rank that has gone, and nothing else") {
  const Project project;
  add_ranks(project, "0:a:5 1:a:5");
  REQUIRE(project.tracegold("update").status == 0);
  project.write("golden/job/7.log_.json", "my notes");
  add_ranks(project, "0:a:5 2:a:5");
  CHECK(project.tracegold("run").status == 1);
  CHECK_HAS(project.tracegold("update").printed, "removed golden/job/rank1.log_.json");
  CHECK(project.shell("ls golden/job").printed == "7.log_.json\nrank0.log_.json\nrank2.log_.json\n");
}

TEST_CASE("many files each meet the expectations, and any of them may show a pinned fault") {
  const Project project;
  add_ranks(project, "0:a:5 1:b:5", R"("files": 2, "golden": "none", "expect": [{"event": "a"}])");
  CHECK(project.tracegold("run").status == 1);
  const std::string pinned = R"("files": 2, "golden": "none", "must_flag": ["time.negative"])";
  add_ranks(project, "0:a:5 1:a:-5", pinned);
  CHECK(project.tracegold("run").status == 0);
  add_ranks(project, "0:a:5 1:a:5", pinned);
  CHECK_HAS(project.tracegold("run").printed, "had to fire but did not");
}

TEST_CASE("many files agree rank by rank, and not across ranks") {
  const Project project;
  project.add_case(
      "job", R"({"outputs": {"*.csv": {"files": 2, "golden": "none"}, "*.json": {"files": 2, "golden": "none"}}})");
  for (const std::string rank : {"1", "2"}) {
    project.write("cases/job/rank" + rank + ".csv", "Name,Calls,Total (us)\nwork,1," + rank + "00\n");
    project.write("cases/job/rank" + rank + ".json",
                  R"([{"ph": "X", "name": "work", "pid": 1, "tid": 1, "ts": 1, "dur": )" + rank + "00}]");
  }
  CHECK(project.tracegold("run --strict").status == 0);
  project.write("cases/job/rank2.csv", project.read("cases/job/rank1.csv"));
  CHECK_HAS(project.tracegold("run").printed, "This output and rank2.csv time 1 name differently");
}

TEST_CASE("many files are audited one by one, and provoked under their changing names") {
  const Project project;
  add_ranks(project, "0:a:5 1:b:7");
  REQUIRE(project.tracegold("update").status == 0);
  CHECK(split(replace_all(project.tracegold("audit").printed, "caught a renamed event", "\1"), '\1').size() == 3);
  // A fault of the undisturbed run is held against no condition.
  add_ranks(project, "0:a:5 1:b:-7");
  const Ran ran = project.tracegold("provoke --under time-zone");
  CHECK(ran.status == 0);
  CHECK_HAS(ran.printed, "The undisturbed run shows this");
}

TEST_CASE("many files are found by new, under a glob without the host's name") {
  const Project project;
  add_writer(project);
  REQUIRE(project.tracegold("new job --runs 2 -- sh ./write.sh 0:a:5 1:b:7 1:c:9").status == 0);
  CHECK_HAS(project.read("cases/job/case.json"), R"("log/*.pt.trace.json.gz")");
  CHECK_HAS(project.read("cases/job/case.json"), R"("files": 3)");
  CHECK_HAS(project.read("golden/job/rank1-2.log_.pt.trace.json"), R"("c")");
  CHECK(project.tracegold("run").status == 0);
}

TEST_CASE("many files share what new learns from any of them") {
  const Project project;
  project.write("write.sh", R"(echo '{"calls": 1, "token": 5}' >rank0.json
printf '{"calls": 2, "token": %s}' $$ >rank1.json
)");
  REQUIRE(project.tracegold("new job --runs 2 -- sh ./write.sh").status == 0);
  CHECK_HAS(project.read("cases/job/case.json"), R"("rank*.json")");
  CHECK(project.tracegold("run").status == 0);
  project.write("write.sh", replace_all(project.read("write.sh"), R"("calls": 2)", R"("calls": 3)"));
  CHECK(project.tracegold("run").status == 1);
}

TEST_CASE("many files have a variant's goldens only where they differ") {
  const Project project;
  add_ranks(project, "0:a:5 1:a:5");
  REQUIRE(project.tracegold("update").status == 0);
  add_ranks(project, "0:a:5 1:a:6");
  REQUIRE(project.tracegold("update --prune --variant v").status == 0);
  CHECK(project.shell("ls golden/job/@v").printed == "rank1.log_.json\n");
  CHECK(project.tracegold("run --variant v").status == 0);
}

TEST_CASE("many files need a glob and a number, and cannot be in a pair") {
  const Project project;
  const auto refusal = [&](const std::string& rest) {
    project.add_shell_case("job", "true", rest);
    const Ran ran = project.tracegold("run");
    CHECK(ran.status == 2);
    return ran.printed;
  };
  CHECK_HAS(refusal(R"("outputs": {"stdout": {"files": 2}})"), "goes with a glob");
  CHECK_HAS(refusal(R"("outputs": {"*": {"files": 0}})"), "at least one file");
  CHECK_HAS(refusal(R"("outputs": {"a*": {"files": 2}, "b": {}}, "same": [["a*", "b"]])"), "compares two files");
}

}  // namespace
}  // namespace tracegold::testing
