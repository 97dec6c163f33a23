#include <sstream>

#include <fmt/format.h>

#include "bench/training_trace.hpp"
#include "testing/catch.hpp"
#include "testing/outputs.hpp"
#include "testing/project.hpp"

namespace tracegold::testing {
namespace {

const std::string kAdd = span("add", "20", "5", R"("args": {"width": 8, "elapsed_us": 4})");
const std::string kTrace =
    trace_of({span("forward", "10", "50"), kAdd, span("relu", "30", "2"), span("relu", "35", "2"),
              span("relu", "40", "2"), span("backward", "100", "50"), span("mul", "110", "5")});

TEST_CASE("the golden of a deep tree grows with the tree, and holds each level") {
  const auto nested = [](int depth, int leaves_at) {
    std::vector<std::string> events;
    for (int i = 0; i < depth; ++i)
      events.push_back(span(fmt::format("f{}", i), std::to_string(1000 + 4 * i), std::to_string(9000 - 8 * i)));
    events.push_back(span("leaf", std::to_string(1001 + 4 * leaves_at), "1"));
    return trace_of(events);
  };
  CHECK(golden_of(nested(400, 300), kByShape).size() < 400 * 130);
  CHECK(rules_of(diff(nested(400, 300), nested(400, 300), kByShape)).empty());
  CHECK_HAS(messages_of(diff(nested(400, 300), nested(400, 301), kByShape)), R"(from "f300" to "f301")");

  std::string lists = "1";
  for (int i = 0; i < 400; ++i) lists = fmt::format("[{}, 2]", lists);
  CHECK(golden_of("{\"a\": " + lists + "}").size() < 400 * 330);
}

TEST_CASE("a shape is a tree without times, with repeats folded") {
  CHECK(golden_of(kTrace, kByShape) == R"(# tracegold shape 4
track N
  forward
    add  elapsed_us=*  width=8
    relu  x3
  backward
    mul
)");
}

TEST_CASE("whether device work overlaps, and when the host waits for it, is no part of a shape") {
  const auto run = [](const char* second_start, const char* sync_start) {
    return kineto_trace_of({span("gemm", "10", "20", R"("cat": "kernel")"),
                            span("relu", second_start, "20", R"("cat": "kernel")"),
                            span("Stream Sync", sync_start, "50", R"("cat": "cuda_sync")")});
  };
  CHECK_HAS(golden_of(run("29", "5"), kByShape), "async\n  Stream Sync [cuda_sync]\n");
  CHECK_HAS(golden_of(run("29", "5"), kByShape), "track N\n  gemm [kernel]\n  relu [kernel]\n");
  CHECK(rules_of(diff(run("29", "5"), run("31", "20"), kByShape)).empty());
  CHECK(rules_of(diff(run("29", "5"), run("31", "20"), R"({"golden": "shape", "arrange": "counts"})")).empty());
  CHECK(rules_of(diff(run("29", "5"), run("2", "5"), kByShape)) == "diff.moved");
}

TEST_CASE("two runs with other times have one shape") {
  std::ostringstream first;
  std::ostringstream second;
  write_training_trace(first, {1, 1});
  write_training_trace(second, {1, 2});
  CHECK(messages_of(diff(first.str(), second.str(), kByShape)).empty());
  CHECK_FALSE(diff(first.str(), second.str()).empty());
}

TEST_CASE("each change to a shape is one finding that says what it is") {
  const auto [from, to, rule, said] = GENERATE(table<std::string, std::string, std::string, std::string>({
      {kAdd + ",", "", "diff.missing", "\"add\" was dropped from \"forward\""},
      {"\"mul\"", "\"div\"", "diff.renamed", "\"mul\" was renamed to \"div\""},
      {kAdd, kAdd + "," + edited(kAdd, "20", "12"), "diff.count", "\"add\" is duplicated"},
      {"\"ts\": 20", "\"ts\": 120", "diff.moved", "re-parented: it moved from \"forward\" to \"backward\""},
      {"\"width\": 8", "\"width\": 16", "diff.value", "\"width\" of \"add\" changed: expected 8, got 16"},
      {span("relu", "35", "2") + ",", "", "diff.count", "it was there 3 times, and now 2 times"},
  }));
  const Findings findings = diff(kTrace, edited(kTrace, from, to), kByShape);
  CHECK(rules_of(findings) == rule);
  CHECK_HAS(messages_of(findings), said);
}

TEST_CASE("counts per call path hold whichever worker ran the work") {
  const std::string counts = R"({"golden": "shape", "arrange": "counts"})";
  const std::string together = trace_of({span("a", "1", "1"), span("b", "3", "1")});
  const std::string apart = trace_of({span("b", "1", "1"), span("a", "3", "1", R"("tid": 2)")});
  CHECK_FALSE(diff(together, apart, kByShape).empty());
  CHECK(diff(together, apart, counts).empty());
  CHECK(rules_of(diff(together, trace_of({span("a", "1", "1"), span("b", "3", "1"), span("a", "5", "1")}), counts)) ==
        "diff.count");
}

TEST_CASE("a shape counts the kinds of event that it cannot place") {
  const std::string whole = span("a", "1", "9");
  for (const char* phase : {"P", "O", "?"}) {
    const std::string other = fmt::format(R"({{"ph": "{}", "name": "b", "ts": 2}})", phase);
    CHECK(rules_of(diff(trace_of({whole, other, other}), trace_of({whole, other}), kByShape)) == "diff.count");
  }
}

TEST_CASE("an ignored event leaves its children") {
  CHECK_HAS(golden_of(kTrace, R"({"golden": "shape", "ignore": ["back.*"]})"), "    relu  x3\n  mul\n");
}

TEST_CASE("a table's shape is its stable columns, sorted") {
  const std::string table = "Name,Calls,Total (ms)\nmul,4,2.5\nadd,3,1.5\n";
  CHECK(diff(table, "Name,Calls,Total (ms)\nadd,3,9\nmul,4,8\n", kByShape).empty());
  CHECK(rules_of(diff(table, edited(table, "mul,4", "mul,5"), kByShape)) == "diff.value");
}

TEST_CASE("awkward names survive the golden, and stay apart") {
  const std::string name = GENERATE("a  x2", " a", "a ", "", "a\nb", "a\\nb", "k=v  k=w", "\x1B[0m", "<<<<<<< a");
  const std::string trace = trace_of({span(name, "1", "1")});
  CHECK(diff(trace, trace, kByShape).empty());
  CHECK(rules_of(diff(trace, trace_of({span("a", "1", "1")}), kByShape)) == "diff.renamed");
}

TEST_CASE("a measurement may change its value in a shape, but not its type") {
  const std::string report =
      R"({"runtime": "cuda", "ops": [{"name": "a", "total_us": 5}, {"name": "b", "total_us": 6}]})";
  CHECK(diff(report, edited(report, "5", "7.5"), kByShape).empty());
  for (const char* garbage : {"null", "\"5\"", "\"oops\""})
    CHECK(rules_of(diff(report, edited(report, "5", garbage), kByShape)) == "diff.value");
  CHECK(rules_of(diff(report, edited(report, "cuda", "cpu"), kByShape)) == "diff.value");
}

TEST_CASE("declared roles say what varies in the shape of JSON") {
  const std::string report = R"({"ops": [{"name": "a", "samples": 1, "t": 6}]})";
  const std::string roles =
      R"({"golden": "shape", "roles": {"tables": [{"at": "/ops", "columns": {"samples": "count", "t": "self_time us"}}]}})";
  CHECK(diff(report, edited(report, "6", "7"), roles).empty());
  CHECK(rules_of(diff(report, edited(report, "1", "9"), roles)) == "diff.value");
}

TEST_CASE("keep brings back what a shape would leave out") {
  const std::string text = "Interval: 10ms\nName  Hits\nadd      3\n";
  const std::string kept = R"({"golden": "shape", "keep": ["Interval", "Hits"]})";
  for (const std::string& changed : {edited(text, "10ms", "20ms"), edited(text, "3", "4")}) {
    CHECK(diff(text, changed, kByShape).empty());
    CHECK(diff(text, changed, kept).size() == 1);
  }
  CHECK(rules_of(diff(kTrace, edited(kTrace, "\"elapsed_us\": 4", "\"elapsed_us\": 5"),
                      R"({"golden": "shape", "keep": ["elapsed_us"]})")) == "diff.value");
  const Project project;
  project.add_case("c", R"({"outputs": {"out": {"golden": "shape", "keep": ["Hit"]}}})");
  project.write("cases/c/out", text);
  CHECK_HAS(project.tracegold("update").printed, "Did you mean \"Hits\"?");
}

TEST_CASE("a shape tells a span from an instant, and one process from another") {
  const std::string trace = R"([{"ph": "M", "name": "process_name", "pid": 1, "args": {"name": "server"}},
      {"ph": "M", "name": "process_name", "pid": 2, "args": {"name": "client"}},
      {"ph": "X", "name": "serve", "pid": 1, "tid": 1, "ts": 1, "dur": 5}, {"ph": "i", "name": "ask", "pid": 2, "tid": 1, "ts": 1}])";
  CHECK(golden_of(trace, kByShape) ==
        "# tracegold shape 4\nprocesses\n  process client\n    track N\n  process server\n    track N\n"
        "track client N\n  ask  (phase)=i\ntrack server N\n  serve\n");
}

}  // namespace
}  // namespace tracegold::testing
