#include <fmt/format.h>

#include "testing/catch.hpp"
#include "testing/outputs.hpp"

namespace tracegold::testing {
namespace {

std::string changes(const std::string& first, const std::string& second, const std::string& settings = kByShape) {
  return messages_of(diff(first, second, settings));
}

std::string flow(char phase, int id, int at) {
  return fmt::format(R"({{"ph": "{}", "name": "grad", "cat": "g", "id": {}, "ts": {}, "pid": 1, "tid": 1, "bp": "e"}})",
                     phase, id, at);
}

std::string with_id(const char* name, const char* start, const char* category, int id) {
  return span(name, start, "5", fmt::format(R"("cat": "{}", "args": {{"correlation": {}}})", category, id));
}

std::string on_thread(const char* name, int thread, int start) {
  return fmt::format(R"({{"ph": "X", "name": "{}", "pid": 1, "tid": {}, "ts": {}, "dur": 5}})", name, thread, start);
}

std::string thread_name(int thread, const char* name) {
  return fmt::format(R"({{"ph": "M", "name": "thread_name", "pid": 1, "tid": {}, "args": {{"name": "{}"}}}})", thread,
                     name);
}

TEST_CASE("a shape shows the spans that a flow joins, and not its id") {
  const auto trace = [](int start_id, int end_id, int end_at) {
    return trace_of({span("add", "10", "5"), span("AddBackward", "30", "5"), span("MulBackward", "40", "5"),
                     flow('s', start_id, 10), flow('f', end_id, end_at)});
  };
  CHECK_HAS(golden_of(trace(1, 1, 30), kByShape), "flows\n  grad\n    add -> AddBackward\n");
  CHECK(changes(trace(1, 1, 30), trace(7, 7, 31)).empty());
  CHECK_HAS(changes(trace(1, 1, 30), trace(1, 1, 40)), "add -> MulBackward");
  CHECK_HAS(changes(trace(1, 1, 30), trace(1, 2, 30)), "add -> (nothing)");
  const std::string without_end = trace_of(
      {span("add", "10", "5"), span("AddBackward", "30", "5"), span("MulBackward", "40", "5"), flow('s', 1, 10)});
  CHECK_HAS(changes(trace(1, 1, 30), without_end),
            R"x(The link "add -> AddBackward" is now "add -> (nothing)", in "grad".)x");
}

TEST_CASE("a shape shows which events share an id, and one that lacks it") {
  const auto trace = [](int first, int second, int of_gemm, int of_copy) {
    return kineto_trace_of({with_id("launch", "10", "cuda_runtime", first),
                            with_id("memcpy", "20", "cuda_runtime", second), with_id("gemm", "30", "kernel", of_gemm),
                            with_id("copy", "40", "kernel", of_copy)});
  };
  const std::string healthy = trace(1, 2, 1, 2);
  CHECK_HAS(golden_of(healthy, kByShape), "ids\n  correlation\n    launch -> gemm\n    memcpy -> copy\n");
  CHECK_HAS(golden_of(healthy, kByShape), "\n  gemm [kernel]\n");
  CHECK(changes(healthy, trace(8, 5, 8, 5)).empty());
  CHECK_HAS(changes(healthy, trace(1, 2, 2, 1)), "launch -> copy");
  CHECK_HAS(changes(healthy, edited(trace(1, 2, 1, 3), R"("correlation": 3)", "")), "(absent)");
}

TEST_CASE("a shape shows the record that a wait names") {
  const auto trace = [](int named) {
    return kineto_trace_of(
        {with_id("cudaEventRecord", "10", "cuda_runtime", 1), with_id("cudaMalloc", "20", "cuda_runtime", 2),
         span("Event Sync", "30", "5",
              fmt::format(R"("cat": "cuda_sync", "args": {{"wait_on_cuda_event_record_corr_id": {}}})", named))});
  };
  CHECK_HAS(golden_of(trace(1), kByShape), "Event Sync -> cudaEventRecord");
  CHECK_HAS(changes(trace(1), trace(2)), "Event Sync -> cudaMalloc");
}

TEST_CASE("a track that changes its process is a difference, and other process ids are none") {
  const std::string together = trace_of({on_thread("a", 1, 10), on_thread("b", 2, 10)});
  const std::string apart = edited(together, R"("pid": 1, "tid": 2)", R"("pid": 5, "tid": 2)");
  CHECK_HAS(changes(together, apart), "processes");
  CHECK(changes(apart, edited(apart, R"("pid": 5)", R"("pid": 9)")).empty());
}

TEST_CASE("threads of one name may share their tasks in any way") {
  const auto trace = [](const char* second_name, int taker) {
    return trace_of({thread_name(2, "worker"), thread_name(3, second_name), on_thread("send", 2, 10),
                     on_thread("receive", taker, 20)});
  };
  CHECK(changes(trace("worker", 2), trace("worker", 3)).empty());
  CHECK_FALSE(changes(trace("logger", 2), trace("logger", 3)).empty());
}

TEST_CASE("gloo's workers are one pool, whatever Kineto calls them") {
  const auto trace = [](int taker) {
    return kineto_trace_of({thread_name(2, "thread 2 (python)"), thread_name(3, "thread 3 (pt_gloo_runloop)"),
                            on_thread("gloo:all_reduce", 2, 10), on_thread("gloo:all_reduce", taker, 20)});
  };
  CHECK_HAS(golden_of(trace(3), kByShape), "track gloo workers\n  gloo:all_reduce  x2\n");
  CHECK(changes(trace(2), trace(3)).empty());
}

TEST_CASE("a span is not drawn inside one that ended before it began") {
  const std::string trace = trace_of(
      {span("step 1", "0", "100"), span("hook", "90", "30"), span("step 2", "110", "100"), span("add", "150", "5")});
  CHECK_HAS(golden_of(trace, kByShape), "\n  step 1\n  hook\n  step 2\n    add\n");
  CHECK_HAS(golden_of(trace_of({span("outer", "0", "100"), span("rounded", "91", "10")}), kByShape),
            "\n  outer\n    rounded\n");
}

TEST_CASE("what varies must still be there and of its kind") {
  const std::string table = "Name,Calls,Time (ms)\nconv,3,1.5\nrelu,2,0.5\n";
  CHECK(changes(table, edited(table, "1.5", "2.5")).empty());
  CHECK_HAS(changes(table, edited(table, "1.5", "N/A")), "N/A");
  CHECK_HAS(changes(table, edited(table, "1.5", "")), "(blank)");
  CHECK_HAS(changes(table, edited(edited(table, "1.5", ""), "0.5", "")), "blank");

  const auto kernel = [](const char* duration) {
    return kineto_trace_of({span("gemm", "10", duration, R"("cat": "kernel")")});
  };
  CHECK(changes(kernel("5"), kernel("1")).empty());
  CHECK_HAS(changes(kernel("5"), kernel("0")), "no duration");
}

TEST_CASE("keep brings back a counter's reading and a key beside the events") {
  const std::string trace =
      R"({"version": 3, "traceEvents": [{"ph": "C", "name": "queue", "ts": 1, "pid": 1, "tid": 1, "args": {"length": 4}}]})";
  const std::string other = edited(edited(trace, ": 4", ": 5"), ": 3", ": 2");
  CHECK(changes(trace, other).empty());
  CHECK_HAS(changes(trace, edited(trace, ": 4", ": null")), "null");
  CHECK_HAS(changes(trace, other, R"({"golden": "shape", "keep": ["length"]})"), "expected 4, got 5");
  CHECK_HAS(changes(trace, other, R"({"golden": "shape", "keep": ["queue"]})"), "expected 4, got 5");
  CHECK_HAS(changes(trace, other, R"({"golden": "shape", "keep": ["version"]})"), "expected 3, got 2");
}

}  // namespace
}  // namespace tracegold::testing
