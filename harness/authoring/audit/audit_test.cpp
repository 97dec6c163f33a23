#include "base/text/pattern.hpp"
#include "base/text/quoting.hpp"
#include "base/text/strings.hpp"
#include "testing/catch.hpp"
#include "testing/kineto.hpp"
#include "testing/project.hpp"

namespace tracegold::testing {
namespace {

TEST_CASE("audit misses nothing on the specimen's cases") {
  const Ran ran = Project().tracegold("audit specimen --root " + shell_word(source_path("").string()));
  INFO(ran.printed);
  CHECK(ran.status == 0);
  for (const char* fault : {"another clock", "a unit slip", "float32", "six decimals", "a sentinel", "an IDLE row",
                            "IDLE in the total", "a lost event", "a doubled event", "a renamed event"}) {
    CHECK(contains(ran.printed, std::string("caught ") + fault));
  }
}

TEST_CASE("audit reports what a case with names and times masked would miss, and its advice closes the gap") {
  const Project project;
  const auto audit_with = [&](const std::string& keys) {
    project.add_shell_case(
        "demo", "tracegold-specimen --scripted trace",
        R"("outputs": {"trace.json": {"roles": {"clock": "unknown"}, "mask": ["name", "ts", "dur"])" + keys + "}}");
    REQUIRE(project.tracegold("update").status == 0);
    return project.tracegold("audit");
  };
  const Ran masked = audit_with("");
  CHECK(masked.status == 1);
  CHECK_HAS(masked.printed, "would not notice a renamed event");
  const auto advice = Pattern(R"((?s)not notice a unit slip.*?add: ("expect": \[.*?\]))").groups(masked.printed);
  REQUIRE(advice.has_value());
  CHECK_HAS(audit_with(", " + std::string(advice->front())).printed, "caught a unit slip");
}

std::string audit_of_printed_table(const std::string& keys) {
  const Project project;
  project.write("cases/demo/table.txt",
                "Summary\n\nName  Calls  Total (ms)\nrelu      3         3.5\nadd       2         1.5\n");
  project.add_case("demo", R"({"outputs": {"table.txt": {"golden": "none", )" + keys + "}}}");
  return project.tracegold("audit").printed;
}

TEST_CASE("audit credits line expectations with the faults that they would catch, and no others") {
  const std::string both =
      audit_of_printed_table(R"("expect": [{"line": "^relu +3 +3.5$", "count": 1}, {"line": "^add ", "count": 1}])");
  for (const char* fault : {"a lost row", "a doubled row", "a renamed row", "a unit slip"})
    CHECK_HAS(both, std::string("caught ") + fault + " (expect.line)");
  const std::string one = audit_of_printed_table(R"("expect": [{"line": "^relu ", "count": 1}])");
  CHECK_HAS(one, R"(would not notice a lost row: row 2 "add")");
  CHECK_HAS(one, "would not notice a unit slip");
}

TEST_CASE("a pinned line expectation does not make audit take every fault for caught") {
  CHECK_HAS(audit_of_printed_table(R"("must_flag": ["expect.line"], "expect": [{"line": "^gone"}])"),
            "would not notice a lost row");
}

TEST_CASE("audit plants a dead timer in a table, which a shape catches and a row's name does not") {
  CHECK_HAS(audit_of_printed_table(R"("expect": [{"row": "relu", "count": 1}])"), "would not notice a dead timer");
  for (const char* table : {"Name,Calls,Total (ms),Max (ms)\nrelu,3,3.5,2.5\nadd,2,1.5,1.0\n",
                            R"([{"name": "relu", "time_ms": 3.5}, {"name": "add", "time_ms": 1.5}])"}) {
    const Project project;
    project.write("cases/demo/table", table);
    project.add_case("demo", R"({"outputs": {"table": {"golden": "shape"}}})");
    REQUIRE(project.tracegold("update").status == 0);
    CHECK_HAS(project.tracegold("audit").printed, "caught a dead timer (golden)");
  }
}

TEST_CASE("audit says why it plants nothing in stacks that have an exact golden") {
  const Project project;
  project.write("cases/demo/s.folded", "main;heavy 300\nmain;light 100\n");
  project.add_case("demo", R"({"outputs": {"s.folded": {}}})");
  REQUIRE(project.tracegold("update").status == 0);
  CHECK_HAS(project.tracegold("audit").printed, "its golden holds every field");
}

TEST_CASE("audit plants no unit slip that would change nothing") {
  const Project project;
  project.add_case("demo", R"({"outputs": {"trace.json": {}}})");
  const auto audit_lasting = [&](const char* duration) {
    project.write("cases/demo/trace.json", trace_of({span("a", "10", "0"), span("b", "20", duration)}));
    REQUIRE(project.tracegold("update").status == 0);
    const Ran ran = project.tracegold("audit");
    CHECK(ran.status == 0);
    return ran.printed;
  };
  CHECK_HAS(audit_lasting("0"), "a unit slip does not apply: every span lasts 0");
  CHECK_HAS(audit_lasting("1"), "caught a unit slip");
}

TEST_CASE("audit plants faults in links, ids and memory records") {
  const Project project;
  project.write("cases/demo/trace.json",
                session_of({on_host("cpu_op", "aten::add", 10, 5, R"("Sequence number": 4, "External id": 1)"),
                            on_host("cpu_op", "AddBackward0", 50, 5, R"("Sequence number": 4, "External id": 2)"),
                            on_host("python_function", "main", 1, 99, R"("Python id": 1)"),
                            on_host("python_function", "step", 5, 90, R"("Python id": 2, "Python parent id": 1)"),
                            backward_flow('s', 10), backward_flow('f', 50), allocation(11, 100, 8, 8),
                            allocation(51, 100, -8, 0), call("cudaLaunchKernel", 60, 5), kernel(70, 5, 5),
                            R"({"ph": "C", "name": "queue", "pid": 1, "tid": 1, "ts": 80, "args": {"length": 3}})"}));
  const auto audit_with = [&](const std::string& golden) {
    project.add_case("demo", R"({"outputs": {"trace.json": {"golden": ")" + golden + "\"}}}");
    REQUIRE(project.tracegold("update").status == 0);
    return project.tracegold("audit").printed;
  };
  const std::string by_rules = audit_with("none");
  for (const char* fault :
       {"a broken flow (link.flow)", "a flow to the wrong span (link.flow)", "a repeated id (link.duplicate-id)",
        "a wrong parent (link.parent)", "a wrong memory total (memory.total)", "a free of the wrong size (memory.free"})
    CHECK_HAS(by_rules, std::string("caught ") + fault);
  const std::string by_golden = audit_with("exact");
  for (const std::string fault : {"work without its launch", "kernels that last 0", "a null counter"}) {
    CHECK_HAS(by_rules, "would not notice " + fault);
    CHECK_HAS(by_golden, "caught " + fault);
  }
}

}  // namespace
}  // namespace tracegold::testing
