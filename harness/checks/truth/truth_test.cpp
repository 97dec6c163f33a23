#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/text/strings.hpp"
#include "testing/catch.hpp"
#include "testing/project.hpp"

namespace tracegold::testing {
namespace {

// job runs heavy and light on the main thread, and helper runs on another.
constexpr const char* kTruth =
    R"({"name": "job", "callers": [], "calls": 1, "wall": 3, "cpu": 2, "asleep": 1, "bytes": 4e7}
{"name": "heavy", "callers": ["job"], "calls": 2, "wall": 1.5, "cpu": 1.5, "asleep": 0, "bytes": 1e7}
{"name": "light_größe", "callers": ["job"], "calls": 1, "wall": 0.5, "cpu": 0.5, "asleep": 0, "bytes": 3e7}
{"name": "nap", "callers": ["job"], "calls": 1, "wall": 1, "cpu": 0, "asleep": 1, "bytes": 0}
)";
constexpr const char* kHelper = R"({"name": "helper", "callers": [], "thread": "w", "calls": 1, "wall": 1, "cpu": 1})";

std::string judged(const std::string& output, const std::string& truth = kTruth,
                   const std::string& settings = R"("t.jsonl")") {
  const Project project;
  project.add_case("c", fmt::format(R"({{"truth": {}, "outputs": {{"out": {{"golden": "none"}}}}}})", settings));
  project.write("cases/c/t.jsonl", truth);
  project.write("cases/c/out", output);
  return project.tracegold("run -v").printed;
}

std::string span(const std::string& name, double start, double length, int thread = 1) {
  return fmt::format(R"({{"ph": "X", "pid": 1, "tid": {}, "name": "{}", "ts": {:.3f}, "dur": {:.3f}}})", thread, name,
                     start * 1e6 + 0.123, length * 1e6 + 0.017);
}

std::string trace(std::vector<std::string> spans) {
  spans.insert(spans.end(),
               {span("w.py(1): job", 0, 3.01), span("wrapper", 0.001, 0.753), span("w.py(5): heavy", 0.002, 0.751)});
  return fmt::format("[{}]", fmt::join(spans, ",\n"));
}

const std::string& second_heavy() {
  static const std::string text = span("w.py(5): heavy", 0.755, 0.75);
  return text;
}
std::string light() { return span("w.py(9): light_größe", 1.506, 0.5); }
std::string nap() { return span("w.py(12): nap", 2.007, 1); }

TEST_CASE("a trace agrees with its truth, whatever decorates its names or stands between its functions") {
  CHECK_HAS(judged(trace({second_heavy(), light(), nap()})), "PASS c");
  CHECK_HAS(judged(trace({second_heavy(), light(), nap()})), "against the truth: wall time, within 1 %");
}

TEST_CASE("each kind of untruth in a trace has its rule") {
  const auto [spans, said] = GENERATE(table<std::vector<std::string>, std::string>({
      {{second_heavy(), nap()}, "truth.missing  out\n    \"light_größe\" ran for 500 ms, and is not in the profile."},
      {{second_heavy(), span("light_gr??e", 1.506, 0.5), nap()}, R"(and the profile calls it "light_gr??e")"},
      {{second_heavy(), light(), span("nap", 3.02, 1)},
       R"("nap" was called by "job", and the profile says by no function)"},
      {{span("w.py(5): heavy", 0.755, 0.3), span("w.py(5): heavy", 1.056, 0.449), light(), nap()},
       R"("heavy" had 2 calls, and the profile says 3.)"},
      {{second_heavy(), light(), span("nap", 2.007, 0.7)}, R"("nap" ran for 1 s, and the profile says 700 ms.)"},
  }));
  const std::string printed = judged(trace(spans));
  CHECK_HAS(printed, "FAIL c");
  CHECK_HAS(printed, said);
}

TEST_CASE("a truth's threads must be the profile's, where that has more than the main one") {
  const std::string truth = std::string(kTruth) + kHelper;
  CHECK_HAS(judged(trace({second_heavy(), light(), nap(), span("helper", 4, 1, 2)}), truth), "PASS c");
  CHECK_HAS(judged(trace({second_heavy(), light(), nap(), span("helper", 4, 1)}), truth),
            "ran on two threads, and the profile has them on one");
  const std::string alone = judged(trace({second_heavy(), light(), nap()}), truth);
  CHECK_HAS(alone, "PASS c");
  CHECK_HAS(alone, "warning truth.thread");
}

TEST_CASE("samples are of wall time, CPU time or memory, and are allowed their chance") {
  const std::string wall = "job;heavy 140\njob;light_größe 58\njob;nap;sleep 102\n";
  const std::string cpu = "_start;job;heavy 160\n_start;job;light_größe 42\n";
  CHECK_HAS(judged(wall), "against the truth: wall time");
  CHECK_HAS(judged(cpu), "against the truth: CPU time");
  CHECK_HAS(judged("job;heavy 50\njob;light_größe 150\n"), "against the truth: memory");
  for (const std::string& sound : {wall, cpu}) CHECK_HAS(judged(sound), "PASS c");
  const std::string of_cpu = R"({"file": "t.jsonl", "measure": "cpu"})";
  CHECK_HAS(judged("job;heavy 50\njob;light_größe 150\n", kTruth, of_cpu),
            R"("light_größe" had 25 % of the CPU time, and the profile says 75 %.)");
  CHECK_HAS(judged(cpu, kTruth, R"({"file": "t.jsonl", "measure": "wall"})"), "truth.missing");
  CHECK_HAS(judged(cpu + "heavy 3\n"), "PASS c");
  CHECK_HAS(judged("heavy 160\njob;light_größe 42\n"), "truth.caller");
  CHECK_HAS(judged("job;heavy 9\njob;light_größe 3\n"), "case.samples");
  CHECK_HAS(judged("other;stuff 300\nother;more 100\n"), "None of the program's functions");
}

TEST_CASE("a wrong period or size is an untruth, though every share is right") {
  const auto profile = [](const std::string& unit, double heavy, double light) {
    return fmt::format(
        R"({{"$schema": "https://www.speedscope.app/file-format-schema.json", "shared": {{"frames": [{{"name": "job"}}, {{"name": "heavy"}},
      {{"name": "light_größe"}}]}}, "profiles": [{{"type": "evented", "name": "p", "unit": "{0}", "startValue": 0, "endValue": {2}, "events": [
      {{"type": "O", "frame": 0, "at": 0}}, {{"type": "O", "frame": 1, "at": 0}}, {{"type": "C", "frame": 1, "at": {1}}},
      {{"type": "O", "frame": 2, "at": {1}}}, {{"type": "C", "frame": 2, "at": {2}}}, {{"type": "C", "frame": 0, "at": {2}}}]}}]}})",
        unit, heavy, heavy + light);
  };
  CHECK_HAS(judged(profile("milliseconds", 1487, 511)), "PASS c");
  CHECK_HAS(judged(profile("milliseconds", 14873, 5111)), "look at the sampling period");
  CHECK_HAS(judged(profile("bytes", 10'400'001, 30'000'007)), "PASS c");
  CHECK_HAS(judged(profile("bytes", 20'000'001, 30'000'007)), "truth.size");
}

TEST_CASE("a table is compared by its calls and times") {
  const auto table = [](int calls, int nap_ms) {
    return fmt::format("Name,Calls,Total time (ms)\njob,1,3004.1\nheavy,{},1502.2\nnap,1,{}.3\nlight_größe,1,500.4\n",
                       calls, nap_ms);
  };
  CHECK_HAS(judged(table(2, 1000)), "PASS c");
  CHECK_HAS(judged(table(3, 1000)), "truth.count");
  CHECK_HAS(judged(table(2, 600)), "truth.time");
}

TEST_CASE("a stated cap on depth excuses only what lies beyond it") {
  const std::string truth = R"({"name": "top", "callers": [], "cpu": 1}
{"name": "mid", "callers": ["top"], "cpu": 1}
{"name": "low", "callers": ["top", "mid"], "cpu": 1}
{"name": "flat", "callers": [], "cpu": 1}
{"name": "other", "callers": [], "cpu": 3})";
  const std::string capped = R"({"file": "t.jsonl", "depth": 2})";
  CHECK_HAS(judged("mid;low 100\nflat 100\nother 300\n", truth), "truth.missing");
  CHECK_HAS(judged("mid;low 100\nflat 100\nother 300\n", truth, capped), "PASS c");
  CHECK_HAS(judged("mid;low 100\nflat 300\nother 100\n", truth, capped), "truth.share");
}

TEST_CASE("the page does not call a part of a long list of untruths all the others") {
  const Project project;
  std::string truth = kTruth;
  for (int i = 0; i < 150; ++i)
    truth += fmt::format(R"({{"name": "lost{}", "callers": ["job"], "calls": 1, "wall": 1, "cpu": 1}})", i) + "\n";
  project.add_case("c", R"({"truth": "t.jsonl", "outputs": {"out": {"golden": "none"}}})");
  project.write("cases/c/t.jsonl", truth);
  project.write("cases/c/out", trace({second_heavy(), light(), nap()}));
  CHECK_HAS(project.tracegold("run --html page.html").printed, "... and 146 more.");
  CHECK_HAS(project.read("page.html"), "<summary>The next 100</summary>");
}

TEST_CASE("a truth that is malformed or empty is refused with its line") {
  const std::string stacks = "job;heavy 160\njob;light_größe 42\n";
  CHECK_HAS(judged(stacks, "\xEF\xBB\xBF" + replace_all(kTruth, "\n", "\r\n\r\n")), "PASS c");
  CHECK_HAS(judged(stacks, std::string(kTruth) + R"({"name": "a", "wal": 1})"), "t.jsonl:5");
  CHECK_HAS(judged(stacks, R"({"name": "a", "wall": -1})"), "at least 0");
  CHECK_HAS(judged(stacks, "\n"), "BROKEN c");
  CHECK_HAS(judged(stacks, kTruth, R"("../t.jsonl")"), "inside the scenario's working directory");
}

}  // namespace
}  // namespace tracegold::testing
