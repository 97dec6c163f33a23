// Runs the SQL of docs/queries.md.
#include <fmt/format.h>

#include "checks/sql/tables.hpp"
#include "testing/catch.hpp"
#include "testing/outputs.hpp"
#include "testing/project.hpp"

namespace tracegold::testing {
namespace {

const std::map<std::string, std::string> kHealthy{{"trace.json", R"x({"distributedInfo": {"rank": 0}, "traceEvents": [
{"ph": "X", "cat": "cpu_op", "name": "forward", "pid": 1, "tid": 1, "ts": 10, "dur": 5, "args": {"Ev Idx": 0, "Record function id": 7}},
{"ph": "X", "cat": "cpu_op", "name": "backward", "pid": 1, "tid": 2, "ts": 15, "dur": 9, "args": {"Ev Idx": 1, "Record function id": 8}},
{"ph": "X", "cat": "gpu_memcpy", "name": "Memcpy", "pid": 0, "tid": 7, "ts": 12, "dur": 3, "args": {"bytes": 4000, "memory bandwidth (GB/s)": 1.333}}]})x"},
                                                  {"memory.json", R"([[10, "create", 64], [25, "destroy", -64]])"},
                                                  {"ops.csv", "name,calls,self_us\nforward,1,5.50\nbackward,1,9.25\n"}};

std::string block_after(std::string_view heading) {
  const std::string page = read_source_file("docs/queries.md");
  REQUIRE(contains(page, heading));
  const size_t start = page.find("```json\n", page.find(heading)) + std::string_view("```json\n").size();
  return page.substr(start, page.find("```", start) - start);
}

TEST_CASE("each recipe for a query holds of a healthy output and fails on a broken one") {
  struct Breakage {
    std::string recipe, file, from, to, shown;
  };
  const std::vector<Breakage> breakages{
      {"Ids are unique", "trace.json", R"("Ev Idx": 1)", R"("Ev Idx": 0)", "uses=2"},
      {"A precedes B", "trace.json", R"("ts": 15)", R"("ts": 14.999)", "start_ns=4999 forward_end_ns=5000"},
      {"A column's sum", "ops.csv", "9.25", "9250000000", "total_ns=9250000005500"},
      {"Records that are lists", "memory.json", "-64", "-65", "bytes_held=-1"}};
  for (const Breakage& breakage : breakages) {
    INFO(breakage.recipe);
    const Project project;
    for (const auto& file : kHealthy) project.write("cases/c/files/" + file.first, file.second);
    project.add_case("c",
                     fmt::format(R"({{"run": ["cp", "-r", "${{case}}/files/.", "."], "off": {{"agree.*": "made up"}},
        "outputs": {{"trace.json": {{"golden": "none"}}, "memory.json": {{}}, "ops.csv": {{}}}}, "expect": [{}]}})",
                                 block_after("### " + breakage.recipe)));
    const Ran healthy = project.tracegold("update");
    INFO(healthy.printed);
    CHECK(healthy.status == 0);
    project.write("cases/c/files/" + breakage.file, edited(kHealthy.at(breakage.file), breakage.from, breakage.to));
    const Ran broken = project.tracegold("update");
    CHECK(broken.status == 1);
    CHECK_HAS(broken.printed, "error expect.holds");
    CHECK_HAS(broken.printed, breakage.shown);
  }
}

TEST_CASE("the examples of the page on queries work, and it has every column") {
  const std::string page = read_source_file("docs/queries.md");
  const Project project;
  project.write("cases/c/trace.json", R"({"traceEvents": [
{"ph": "X", "name": "step", "ts": 0, "dur": 50},
{"ph": "X", "name": "Memcpy", "ts": 1, "dur": 4, "args": {"bytes": 4000}},
{"ph": "X", "name": "Memcpy", "ts": 9, "dur": 8, "args": {"bytes": 8000}}]})");

  project.add_case("c", block_after("In a case, `each`"));
  const std::string printed = project.tracegold("run").printed;
  for (const char* line :
       {"error expect.holds  trace.json:3  /traceEvents/1", "This is not true of 1 of 2 rows: bytes > 4096",
        R"(trace.json:3 /traceEvents/1  id=2 name="Memcpy" bytes=4000)"}) {
    CHECK_HAS(printed, line);
  }
  project.add_case("c", block_after("## A result as a golden"));
  CHECK(project.tracegold("update").status == 0);
  CHECK(project.read("golden/c/copies.query") ==
        "# tracegold text 4\n\"name\", \"bytes\"\n\"Memcpy\", 4000\n\"Memcpy\", 8000\n");
  for (const QueryTable& table : query_tables())
    CHECK_HAS(page,
              fmt::format("| `{}` | `{}` |", table.name, join({table.columns.begin() + 1, table.columns.end()}, ", ")));
}

}  // namespace
}  // namespace tracegold::testing
