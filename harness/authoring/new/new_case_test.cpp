#include "testing/catch.hpp"
#include "testing/project.hpp"

namespace tracegold::testing {
namespace {

// A profiler that tracegold has never seen. Its names, ids and order vary, and its keys give no hint of it.
const std::string kProfiler = R"(
rows() { for op in load fft $EXTRA store; do echo "{\"op\": \"$op\", \"n\": 2, \"z\": $RANDOM$RANDOM, \"where\": \"cell 0$RANDOM$RANDOM\"}"; done; }
echo "{\"tool\": \"abacus\", \"w\": $RANDOM$RANDOM, \"stages\": [$(rows | paste -sd,)]}" >"abacus-$$.json"
)";

// Stands in for nytprofcalls, and for a profiler that names its recording after its process.
void add_recorder(const Project& project) {
  project.write("record.sh",
                R"sh(printf 'NYTProf 5 0\n#Perl profile database\nmain;work 30\nmain;rest 10\n' >"it's.$$.out")sh");
  project.write("bin/nytprofcalls", "#!/bin/sh\ntail -n 2 \"$1\"\n");
  REQUIRE(project.shell("chmod +x bin/nytprofcalls").status == 0);
}

TEST_CASE("the command that check prints for a recording works as it is pasted") {
  const Project project;
  add_recorder(project);
  const std::string pack = GENERATE("cat", "gzip");
  const Ran ran = project.shell("PATH=$PWD/bin:$PATH; sh record.sh && cat it* | " + pack + R"sh( >"-a b'" &&
      sh -c "$(tracegold check -- "-a b'" | grep nytprofcalls)" && tracegold show --shape ./-a*.folded)sh");
  CHECK_HAS(ran.printed, "work");
  CHECK(ran.status == 0);
}

TEST_CASE("new converts a recording, or says why it passed it over") {
  const Project project;
  add_recorder(project);
  const std::string with_tool = "PATH=$PWD/bin:$PATH tracegold ";
  const Ran made = project.shell(with_tool + "new --runs 2 perl -- sh record.sh");
  INFO(made.printed);
  REQUIRE(made.status == 0);
  CHECK_HAS(project.read("cases/perl/case.json"), R"("requires": [{"program": "nytprofcalls")");
  CHECK_HAS(project.read("cases/perl/case.json"), R"("it's.out.folded")");
  CHECK(project.shell(with_tool + "run").status == 0);

  CHECK_HAS(
      project.shell("PATH=$PWD/none \"$(command -v tracegold)\" new --runs 2 absent -- /bin/sh record.sh").printed,
      R"("nytprofcalls" is not installed)");
  project.write("bin/nytprofcalls", "#!/bin/sh\necho too old >&2; exit 1\n");
  CHECK_HAS(project.shell(with_tool + "new --runs 2 broken -- sh record.sh").printed, "too old");
}

TEST_CASE("new learns what varies in an unknown format, and masks no more") {
  const Project project;
  project.write("abacus.sh", kProfiler);
  const Ran made = project.tracegold("new demo --clocks real -- bash abacus.sh");
  INFO(made.printed);
  REQUIRE(made.status == 0);
  CHECK_HAS(project.read("cases/demo/case.json"), R"("run": ["bash", "${root}/abacus.sh"])");
  CHECK_HAS(project.read("cases/demo/case.json"), R"("mask": ["w", "z"])");
  CHECK(project.tracegold("run --repeat 20").status == 0);
  CHECK_HAS(project.shell("EXTRA=relu tracegold run").printed, "error diff.extra");
  CHECK(project.shell("sed -i 's/: 2,/: 3,/' abacus.sh; tracegold run").status == 1);
}

TEST_CASE("new gives a repeatable output an exact golden, and a timed one a shape") {
  const Project project;
  REQUIRE(project.tracegold("new scripted -- tracegold-specimen --scripted trace").status == 0);
  REQUIRE(project.tracegold("new timed --clocks real -- tracegold-specimen trace").status == 0);
  CHECK(project.has("golden/scripted/trace.json"));
  CHECK(project.has("golden/timed/trace.json.shape"));
  CHECK(project.tracegold("new timed -- tracegold-specimen trace").status == 2);
}

TEST_CASE("new takes scripted clocks where they give a stronger golden, and only then") {
  const Project project;
  CHECK_HAS(project.tracegold("new timed -- tracegold-specimen trace").printed, "repeat under scripted clocks");
  CHECK(project.has("golden/timed/trace.json"));
  CHECK_FALSE(contains(project.tracegold("new steady -- tracegold-specimen --scripted trace").printed, "--clocks"));
}

TEST_CASE("new gives a sampler on a timer an exact golden, where its samples are too few for shares") {
  const Project project;
  project.write("sampler.py", R"(import collections, signal, time
stacks = collections.Counter()
signal.signal(signal.SIGALRM, lambda _, frame: stacks.update(["main;" + frame.f_code.co_name]))
def heavy(): time.sleep(0.003)
def light(): time.sleep(0.001)
signal.setitimer(signal.ITIMER_REAL, 0.00005, 0.00005)
heavy(), light()
signal.setitimer(signal.ITIMER_REAL, 0)
for stack, count in stacks.items(): print(stack, count)
)");
  CHECK_HAS(project.tracegold("new demo --runs 3 -- python3 sampler.py").printed, "PASS demo");
  CHECK_HAS(project.read("cases/demo/case.json"), R"("clocks": "scripted")");
}

TEST_CASE("new stays on real clocks where one output would gain from a script and another cannot follow it") {
  const Project project;
  const std::string sampler = GENERATE(
      R"sh(printf 'main;heavy %s\nmain;light 1000\n' $((3000 + $$ % 97)) >s.folded)sh",
      R"sh(printf '{"duration": 0.005, "sample_count": 9, "root_frame": {"function": "main", "time": 0.004, "children": [
          {"function": "heavy", "time": 0.0030%02d}]}}' $(($$ % 97)) >s.json)sh");
  project.write("demo.sh", "tracegold-specimen trace\n" + sampler);
  CHECK_HAS(project.tracegold("new demo --runs 3 -- sh demo.sh").printed, "PASS demo");
  CHECK_FALSE(contains(project.read("cases/demo/case.json"), R"("clocks": "scripted")"));
}

TEST_CASE("new gives an exact call tree to a sampler's JSON that repeats under scripted clocks") {
  const Project project;
  project.write("sampler.py", R"(import json, time
start = time.monotonic()
def timed(name, seconds):
    began = time.monotonic()
    time.sleep(seconds)
    return {"function": name, "time": round(time.monotonic() - began, 6)}
callees = [timed("heavy", 0.03), timed("light", 0.01)]
total = round(time.monotonic() - start, 6)
json.dump({"duration": total, "sample_count": 2, "root_frame": {"function": "main", "time": total, "children": callees}}, open("s.json", "w"))
)");
  CHECK_HAS(project.tracegold("new demo --runs 3 -- python3 sampler.py").printed, "the exact call tree");
  CHECK(project.tracegold("run").status == 0);
  CHECK(project.shell("sed -i s/0.03/0.0301/ sampler.py; tracegold run").status == 1);
}

TEST_CASE("new says what its case would miss") {
  const Project project;
  project.write("demo.sh", R"sh(printf 'Name,Calls,Total (ms)\nload,2,3.%s\nstep,1,70.5\n' $$ >t.csv)sh");
  const std::string printed = project.tracegold("new demo --runs 2 -- sh demo.sh").printed;
  for (const char* part : {"It caught ", "In t.csv it would still miss: a unit slip", "tracegold audit demo"})
    CHECK_HAS(printed, part);
}

TEST_CASE("new makes no case of a banner or a log") {
  const Project project;
  const std::string banner = GENERATE("[0.512s][info][jfr,startup] Started recording 1.",
                                      "OpenJDK 64-Bit Server VM (build 17.0.15 6)", "INFO took 12 ms");
  CHECK(project.tracegold("new demo --runs 2 -- echo '" + banner + "'").status != 0);
  CHECK_FALSE(project.has("cases"));
}

TEST_CASE("new masks a value only under the names where it varied, and lets a key be absent") {
  const Project project;
  const std::string output = GENERATE(
      R"(printf 'Name,Calls,Total (ms)\nload,2,3.%s\nstep,%s,7.5\ngc,%s,1.0\n' $$ $STEPS $n)",
      R"(printf '{"ops": [{"name": "load", "calls": 2, "ms": 3.%s}, {"name": "step", "calls": %s, "ms": 1}, {"name": "gc", "calls": %s, "ms": 1}]}' $$ $STEPS $n)",
      R"(e='{"ph": "X", "pid": 1, "tid": 1, "ts": %s, "dur": 50, "name": "%s", "args": {"rows": %s}}'; cached=; [ $((n % 2)) = 0 ] && cached=', "cached": 1'
         printf "[$e, $e, $e]" 100 load "2$cached" 200 step $STEPS 300 gc $n)");
  project.write("demo.sh", "n=$(($(cat $1/n) + 1)); echo $n >$1/n\n{\n" + output + "\n} >out");
  project.write("n", "0");
  const Ran made = project.shell("STEPS=100 tracegold new demo --runs 3 --clocks real -- sh demo.sh $PWD");
  CHECK_HAS(made.printed + project.read("cases/demo/case.json"), R"("mask": ["/gc/)");
  CHECK(project.shell("STEPS=100 tracegold run --repeat 2").status == 0);
  CHECK(project.shell("STEPS=1 tracegold run").status == 1);
}

TEST_CASE("new keeps neither a count of samples nor the minute in a file's name") {
  const Project project;
  project.write("demo.sh", R"sh(echo "{\"num_samples\": $N, \"calls\": 3, \"total_ms\": 1234.567}" >run-$AT.json)sh");
  REQUIRE(project.shell("N=12 AT=1407 tracegold new demo --runs 2 -- sh demo.sh").status == 0);
  CHECK(project.shell("N=13 AT=0931 tracegold run").status == 0);
}

TEST_CASE("under scripted clocks, a sleep that is 1 us longer fails the case that new wrote") {
  const Project project;
  project.write("profile.sh", "exec tracegold-specimen $FAULT trace report");
  REQUIRE(project.tracegold("new --clocks scripted demo -- bash profile.sh").status == 0);
  CHECK_HAS(project.read("cases/demo/case.json"), R"("clocks": "scripted")");
  CHECK(project.has("golden/demo/trace.json"));
  CHECK(project.tracegold("run --repeat 5").status == 0);
  const Ran longer = project.shell("FAULT='--fault long-nap' tracegold run");
  CHECK(longer.status == 1);
  CHECK_HAS(longer.printed, "error diff.value");
}

TEST_CASE("new proposes expectations where no golden can hold") {
  const Project project;
  project.write(
      "sampler.sh",
      R"(printf 'Name,Calls\nmain,1\n'; for op in $(seq 12); do [ $((RANDOM % 2)) = 0 ] || echo "$op" | tr 0-9 a-j | sed 's/$/,1/'; done)");
  const Ran made = project.tracegold("new demo --runs 30 -- bash sampler.sh");
  CHECK_HAS(made.printed, "no golden can hold");
  CHECK_HAS(project.read("cases/demo/case.json"), R"({"row": "main", "at_least": 1})");
}

TEST_CASE("new reports a fault and writes nothing") {
  const Project project;
  const Ran ran = project.tracegold("new demo -- tracegold-specimen --fault mixed-clock trace");
  CHECK(ran.status == 1);
  CHECK_HAS(ran.printed, "error clock.mixed");
  CHECK(project.tracegold("new demo -- true").status == 1);
  CHECK(project.tracegold("new ../demo -- true").status == 2);
  CHECK_FALSE(project.has("cases"));
  CHECK_FALSE(project.has("golden"));
}

TEST_CASE("new masks dates and the time in seconds, though its runs are of one moment") {
  const Project project;
  project.write("demo.sh", R"sh(echo "Report of $(date -d "$DAY" +%F), at $(date -d "$DAY")"; echo "Name  Calls";
echo "add       3"; echo "{\"made\": $(date +%s), \"calls\": 3}" >report.json)sh");
  REQUIRE(project.shell("LC_ALL=C DAY=now tracegold new demo -- sh demo.sh").status == 0);
  CHECK(project.shell("LC_ALL=C DAY='400 days 5 hours 7 minutes' tracegold run").status == 0);
  CHECK_HAS(project.read("golden/demo/stdout.txt"), "> Report of <masked>, at <masked>\n");
  CHECK_HAS(project.read("golden/demo/report.json.shape"), "calls=3  made=*");
}

TEST_CASE("new takes a printed call tree, and masks a date without separators") {
  const Project project;
  project.write("demo.sh", "echo run-${DAY}; echo main 9.$$ ms; echo '  load 2.5 ms'");
  REQUIRE(project.shell("DAY=20260102-0304 tracegold new demo -- sh demo.sh").status == 0);
  CHECK(project.shell("DAY=20271112-1314 tracegold run").status == 0);
}

TEST_CASE("new does not leave idle.row to the chance that rows are sorted") {
  const Project project;
  project.write("demo.sh", "echo name,total_ms; echo add,$FIRST.$$; echo IDLE,5; echo mul,2");
  REQUIRE(project.shell("FIRST=4 tracegold new demo -- sh demo.sh").status == 0);
  CHECK(project.shell("FIRST=9 tracegold run").status == 0);
}

TEST_CASE("new declares the clock that it observed") {
  const Project project;
  project.write("demo.sh",
                R"sh(echo "[{\"ph\": \"X\", \"name\": \"a\", \"ts\": $((100 + $$ % 100))$SCALE, \"dur\": 5}]" >own.json
echo "[{\"ph\": \"X\", \"name\": \"a\", \"ts\": $(date +%s%6N), \"dur\": 5}]" >wall.json; sleep 0.01)sh");
  REQUIRE(project.tracegold("new demo --clocks real -- sh demo.sh").status == 0);
  CHECK_HAS(project.read("cases/demo/case.json"), R"("roles": {"clock": "relative"})");
  CHECK_HAS(project.read("cases/demo/case.json"), R"("roles": {"clock": "system"})");
  CHECK_HAS(project.shell("SCALE=000000 tracegold run").printed, "error clock.");
}

TEST_CASE("new keeps a constant that is no measurement") {
  const Project project;
  project.write(
      "demo.sh",
      R"sh(echo "{\"learning_rate\": $RATE, \"hit_rate\": 0.$$, \"wait_ms\": $WAIT, \"total_ms\": 1.$$}" >a.json
printf 'momentum: %s\nName  Time (ms)\nadd        1.%s\n' $MOMENTUM $$)sh");
  REQUIRE(project.shell("RATE=0.01 WAIT=1 MOMENTUM=0.9 tracegold new demo -- sh demo.sh").status == 0);
  CHECK(project.shell("RATE=0.01 WAIT=2 MOMENTUM=0.9 tracegold run").status == 0);
  CHECK(project.shell("RATE=0.02 WAIT=1 MOMENTUM=0.9 tracegold run").status == 1);
  CHECK(project.shell("RATE=0.01 WAIT=1 MOMENTUM=0.8 tracegold run").status == 1);
}

TEST_CASE("new masks Go's dates") {
  const Project project;
  project.write(
      "demo.sh",
      R"sh(date -d "$DAY" '+Time: %b %-d, %Y at %-I:%M%P (%Z)%n%Y/%m/%d %T began%nsince %F %T.%N %z %Z m=+0.%N'
echo "Name  Calls"; echo "add       3")sh");
  REQUIRE(project.shell("LC_ALL=C TZ=UTC DAY=now tracegold new demo -- sh demo.sh").status == 0);
  CHECK(project.shell("LC_ALL=C TZ=CET-1 DAY='400 days 5 hours 7 minutes' tracegold run").status == 0);
}

TEST_CASE("new writes no case that any output would pass") {
  const Project project;
  project.write("demo.sh",
                R"sh(echo 'Name,Total (ms)'; for n in 1 2 3; do echo "op$n$$" | tr 0-9 g-p | sed 's/$/,1.5/'; done)sh");
  CHECK_HAS(project.tracegold("new demo -- sh demo.sh").printed, "would hold nothing of the profile");
  CHECK_FALSE(project.has("cases"));
}

}  // namespace
}  // namespace tracegold::testing
