#include "base/text/strings.hpp"
#include "testing/catch.hpp"
#include "testing/outputs.hpp"

namespace tracegold::testing {
namespace {

const std::string kTrace = trace_of({span("step", "0", "50000"), span("nap", "10", "20100", R"("cat": "op")"),
                                     span("nap", "25000", "20200", R"("cat": "op")"), span("é \"x\"", "60000", "1")});
const std::string kTable = "Name,Calls,Total (ms)\nnap,2,40.3\nstep,1,50.0\n";
const RunWindow kRun{{Time{}, kMillisecond * 70}, {Time{}, kMillisecond * 70}};

Findings expecting(const std::string& output, const std::string& expectation) {
  return check(output, R"({"expect": [)" + expectation + "]}", kRun);
}

TEST_CASE("expectations that hold are quiet") {
  CHECK(rules_of(expecting(kTrace, R"({"event": "nap", "count": 2, "inside": "step", "min": "20ms", "max": "run"},
      {"category": "op", "at_least": 1, "at_most": 2}, {"event": "na", "absent": true}, {"event": "é \"x\""},
      {"event": "n.p|step", "regex": true, "count": 3})"))
            .empty());
  CHECK(rules_of(expecting(kTable, R"x({"row": "nap", "column": "Total (ms)", "min": "40300us", "max": "run"},
      {"row": "nap", "column": "Calls", "min": 2, "max": 2}, {"row": "IDLE", "absent": true})x"))
            .empty());
}

TEST_CASE("each false expectation fires its rule") {
  const auto [output, expectation, rule] = GENERATE(table<std::string, std::string, std::string>({
      {kTrace, R"({"event": "nap", "count": 3})", "expect.count"},
      {kTrace, R"({"event": "nap", "at_most": 1})", "expect.count"},
      {kTrace, R"({"event": "e \"x\""})", "expect.count"},
      {kTrace, R"({"category": "op", "absent": true})", "expect.absent"},
      {kTrace, R"({"event": "step", "inside": "nap"})", "expect.inside"},
      {kTrace, R"({"event": "nap", "min": "20.15ms"})", "expect.bounds"},
      {kTable, R"({"row": "nap", "column": "Calls", "min": 3})", "expect.bounds"},
      {kTable, R"({"row": "nap", "column": "Cals", "min": 3})", "case.selector"},
      {kTable, R"({"event": "nap", "absent": true})", "case.selector"},
  }));
  CHECK(rules_of(expecting(output, expectation)) == rule);
}

TEST_CASE("a duration that is off by about 1000 is called a unit slip, and no other") {
  CHECK_HAS(messages_of(expecting(kTrace, R"({"event": "nap", "min": "20s"})")), "a unit slip");
  CHECK_HAS(messages_of(expecting(edited(kTable, "40.3", "40300"),
                                  R"x({"row": "nap", "column": "Total (ms)", "max": "run"})x")),
            "a unit slip");
  CHECK_FALSE(contains(messages_of(expecting(kTrace, R"({"event": "nap", "min": "40ms"})")), "slip"));
}

TEST_CASE("expectations see flows and metadata, where nothing else has the name") {
  const std::string trace = trace_of({span("add", "1", "5"), span("back", "10", "5"),
                                      R"({"ph": "s", "cat": "fwdbwd", "name": "add", "id": 1, "ts": 1})",
                                      R"({"ph": "f", "cat": "fwdbwd", "name": "add", "id": 1, "ts": 10})",
                                      R"({"ph": "M", "name": "process_name", "pid": 1, "args": {"name": "python"}})"});
  CHECK(rules_of(expecting(trace, R"({"category": "fwdbwd", "count": 1}, {"event": "process_name", "count": 1},
                                     {"event": "add", "count": 1})"))
            .empty());
  CHECK(rules_of(expecting(trace, R"({"category": "fwdbwd", "absent": true})")) == "expect.absent");
  CHECK(rules_of(expecting(trace, R"({"event": "process_name", "absent": true})")) == "expect.absent");
}

TEST_CASE("with regex, inside is an expression too, or else a name") {
  CHECK(rules_of(expecting(kTrace, R"({"event": "nap", "regex": true, "inside": "st.p"})")).empty());
  CHECK(rules_of(expecting(kTrace, R"({"event": "nap", "inside": "st.p"})")) == "expect.inside");
  CHECK(rules_of(expecting(edited(kTrace, "step", "f[]"), R"({"event": "nap", "regex": true, "inside": "f[]"})"))
            .empty());
}

TEST_CASE("inside says so where it cannot place an event") {
  const auto with_mark = [](const std::string& phase) {
    return trace_of(
        {span("step", "0", "50"),
         R"({"ph": ")" + phase + R"(", "name": "mark", "cat": "c", "id": 1, "pid": 1, "tid": 1, "ts": 90})"});
  };
  CHECK(rules_of(expecting(with_mark("i"), R"({"event": "mark", "inside": "step"})")) == "expect.inside");
  CHECK(rules_of(expecting(with_mark("n"), R"({"event": "mark", "inside": "step"})")) == "check.partial?");
}

TEST_CASE("a column is looked for in each table that has the row") {
  const std::string tables =
      "Name  Calls\n----  -----\nnap       2\nstep      1\n\nName  Bytes\n----  -----\nnap      64\nstep     16\n";
  CHECK(rules_of(expecting(tables, R"({"row": "nap", "column": "Calls", "max": 2},
      {"row": "nap", "column": "Bytes", "min": 64, "count": 1})"))
            .empty());
  CHECK(rules_of(expecting(tables, R"({"row": "nap", "column": "Bytes", "min": 65})")) == "expect.bounds");
  CHECK(rules_of(expecting(tables, R"({"row": "nap", "column": "Size", "min": 64})")) == "case.selector");
}

TEST_CASE("a name that is only in tables without the column breaks the case, although another name has it") {
  const std::string with_column = "Name  Time (us)\n----  ---------\na             2\nc             3\n\n";
  const std::string without = "Name  Took (us)\n----  ---------\na           900\nb           900\n\n";
  const std::string tables = GENERATE(true, false) ? with_column + without : without + with_column;
  const Findings findings = expecting(tables, R"x({"row": "a|b", "regex": true, "column": "Time (us)", "max": 5})x");
  CHECK(rules_of(findings) == "case.selector");
  CHECK_HAS(messages_of(findings), R"x(the row "b" has no column "Time (us)")x");
  CHECK(rules_of(expecting(tables, R"x({"row": "a|c", "regex": true, "column": "Time (us)", "max": 5})x")).empty());
}

TEST_CASE("a bare bound does not take on each cell's own unit") {
  const std::string table = "Name,Mem,Time\nbig,4.00 MB,2.5ms\nsmall,300 B,9.0us\n";
  CHECK(rules_of(expecting(table, R"({"row": "big", "column": "Mem", "max": 400})")) == "expect.bounds");
  CHECK(rules_of(expecting(table, R"({"row": "big", "column": "Time", "max": 400})")) == "expect.bounds?");
  CHECK(rules_of(expecting(table, R"({"row": "small", "column": "Mem", "max": 400},
      {"row": "big", "column": "Mem", "min": 400, "max": "4MB"}, {"row": "big", "column": "Time", "min": 0})"))
            .empty());
}

TEST_CASE("an expectation on a row that could not be read says so") {
  const std::string table = "| Name | Calls | Size |\n|---|---|---|\n| add | 1 | 4 |\n| IDLE | 2 |\n| mul | 1 | 4 |\n";
  CHECK_HAS(messages_of(expecting(table, R"({"row": "IDLE"})")), "could not be read");
  CHECK(rules_of(expecting(table, R"({"row": "IDLE", "absent": true})")) == "table.syntax? case.nothing");
  CHECK(rules_of(expecting(table, R"({"row": "sub", "absent": true})")) == "table.syntax? check.partial?");
  CHECK(rules_of(expecting(table, R"({"row": "add"})")) == "table.syntax?");
}

}  // namespace
}  // namespace tracegold::testing
