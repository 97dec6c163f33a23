#include <fmt/format.h>

#include "base/text/strings.hpp"
#include "testing/catch.hpp"
#include "testing/outputs.hpp"
#include "testing/project.hpp"

namespace tracegold::testing {
namespace {

std::string shape_with(const std::string& keys) { return R"({"golden": "shape", )" + keys + "}"; }

std::string flow_at(char phase, const char* name, int id, int at) {
  return fmt::format(R"({{"ph": "{}", "bp": "e", "name": "{}", "cat": "g", "id": {}, "ts": {}, "pid": 1, "tid": 1}})",
                     phase, name, id, at);
}

// Two flows: from mm to relu within the step, and from setup to mm.
std::string step_trace() {
  return trace_of({span("setup", "0", "9"), span("step", "10", "50"), span("linear", "12", "20"), span("mm", "14", "5"),
                   span("relu", "40", "5"), span("teardown", "70", "9"), flow_at('s', "inner", 1, 15),
                   flow_at('f', "inner", 1, 41), flow_at('s', "entering", 2, 1), flow_at('f', "entering", 2, 16)});
}

std::string launches() {
  const auto kernel = [](const char* name, int start, int id) {
    return fmt::format(
        R"({{"ph": "X", "cat": "kernel", "name": "{}", "pid": 0, "tid": 7, "ts": {}, "dur": 5, "args": {{"correlation": {}}}}})",
        name, start, id);
  };
  const auto launch = [](const char* start, int id) {
    return span("cudaLaunchKernel", start, "2",
                fmt::format(R"("cat": "cuda_runtime", "args": {{"correlation": {}}})", id));
  };
  return kineto_trace_of({span("warm", "0", "9", R"("cat": "cpu_op")"), launch("1", 1),
                          span("step", "10", "9", R"("cat": "cpu_op")"), launch("11", 2), kernel("fill", 12, 1),
                          kernel("gemm", 30, 2)});
}

TEST_CASE("a root keeps its span, what is inside it and the flows between those") {
  const std::string settings = shape_with(R"("root": "step")");
  CHECK(golden_of(step_trace(), settings) ==
        "# tracegold shape 4\nflows\n  inner\n    mm -> relu\ntrack N\n  step\n    linear\n      mm\n    relu\n");
  CHECK(diff(step_trace(), edited(step_trace(), "setup", "prepare"), settings).empty());
  CHECK(!diff(step_trace(), edited(step_trace(), "relu", "gelu"), settings).empty());
}

TEST_CASE("drop takes a span's children and flows with it, and ignore does not") {
  CHECK(golden_of(step_trace(), shape_with(R"("drop": ["lin.*", "never"])")) ==
        "# tracegold shape 4\ntrack N\n  setup\n  step\n    relu\n  teardown\n");
  CHECK_HAS(golden_of(step_trace(), shape_with(R"("ignore": ["lin.*"])")), "  step\n    mm\n    relu\n");
  CHECK(golden_of(step_trace(), shape_with(R"("root": "step", "ignore": ["step"], "drop": ["linear"])")) ==
        "# tracegold shape 4\ntrack N\n  relu\n");
}

TEST_CASE("device work is in scope where its launch is, whenever it runs") {
  for (const char* keys : {R"("root": "step")", R"("drop": ["warm"])"}) {
    const std::string golden = golden_of(launches(), shape_with(keys));
    CHECK_HAS(golden, "cudaLaunchKernel -> gemm\n");
    CHECK_HAS(golden, "gemm [kernel]");
    CHECK(!contains(golden, "fill"));
  }
}

TEST_CASE("show and diff choose a part of a trace, and refuse a choice that cannot apply") {
  const Project project;
  project.write("a.json", step_trace());
  project.write("b.json", edited(step_trace(), "mm", "addmm"));
  project.write("c.csv", "name,calls\nstep,1\n");
  CHECK(project.tracegold("diff --shape --span step a.json b.json").status == 1);
  CHECK(project.tracegold("diff --shape --span step --drop linear a.json b.json").status == 0);
  CHECK(project.tracegold("diff --shape --ignore '(add)?mm' a.json b.json").status == 0);
  const auto refusal = [&](const std::string& arguments) {
    const Ran ran = project.tracegold("show " + arguments);
    CHECK(ran.status == 2);
    return ran.printed;
  };
  CHECK_HAS(refusal("--shape --span stpe a.json"), R"(no span "stpe" to be the root. Did you mean "step"?)");
  CHECK_HAS(refusal("--shape --span inner a.json"), "no span");
  CHECK_HAS(refusal("--span step a.json"), "--shape");
  CHECK_HAS(refusal("--shape --span mm --drop step a.json"), "leaves nothing");
  CHECK_HAS(refusal("--shape --drop '(' a.json"), "(");
  CHECK_HAS(refusal("--shape --drop step c.csv"), "no trace");
  CHECK_HAS(refusal("--shape --span step c.csv"), "no trace");
}

TEST_CASE("an audit loses and renames only the events that the case keeps") {
  const Project project;
  project.add_case("a", R"({"outputs": {"t.json": {"golden": "shape", "root": "step"}}})");
  project.write("cases/a/t.json", step_trace());
  REQUIRE(project.tracegold("update").status == 0);
  const std::string printed = project.tracegold("audit -v").printed;
  CHECK_HAS(printed, "caught a lost event");
  CHECK_HAS(printed, "caught a renamed event");
}

}  // namespace
}  // namespace tracegold::testing
