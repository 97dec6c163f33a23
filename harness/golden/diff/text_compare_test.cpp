#include "testing/catch.hpp"
#include "testing/outputs.hpp"

namespace tracegold::testing {
namespace {

const std::string kTable =
    "Profile of demo\nName  Calls   Time\nadd       3  1.5ms\nmul       4  2.5ms\n\nTotal: 4ms\n";

TEST_CASE("column widths, line ends and units do not count") {
  CHECK(diff(kTable,
             "Profile  of demo\r\nName      Calls     Time\r\nadd           3   1500us\r\nmul           4   "
             "2.50ms\r\nTotal: 0.004s")
            .empty());
}

TEST_CASE("a changed cell has its row and column") {
  const Findings findings = diff(kTable, edited(kTable, "2.5ms", "2.6ms"));
  REQUIRE(rules_of(findings) == "diff.value");
  CHECK_HAS(messages_of(findings),
            "row 2 \"mul\", column \"Time\":4 \"Time\": expected 2.5ms, got 2.6ms (delta +0.1ms");
}

TEST_CASE("a row, a header or a line around the table is one difference") {
  CHECK(rules_of(diff(kTable, edited(kTable, "add ", "div       1  1.0ms\nadd "))) == "diff.extra");
  CHECK(rules_of(diff(kTable, edited(kTable, "Calls", "Count"))) == "diff.renamed");
  CHECK(rules_of(diff(kTable, edited(kTable, "4ms", "5ms"))) == "diff.value");
  CHECK(rules_of(diff(kTable, edited(kTable, "Profile of demo\n", ""))) == "diff.missing");
}

TEST_CASE("masks, tolerances and keys apply to columns and labels") {
  const std::string slower = edited(edited(kTable, "2.5ms", "2.6ms"), "4ms", "4.1ms");
  CHECK(diff(kTable, slower, R"({"mask": ["Time", "Total"]})").empty());
  CHECK(diff(kTable, slower, R"({"tolerance": {"Time": {"absolute": "100us"}, "Total": {"relative": 0.03}}})").empty());
  CHECK(rules_of(diff(kTable, slower, R"({"tolerance": {"Time": {"absolute": "99us"}}, "mask": ["Total"]})")) ==
        "diff.value");

  const std::string swapped =
      edited(kTable, "add       3  1.5ms\nmul       4  2.5ms", "mul       4  2.5ms\nadd       3  1.5ms");
  CHECK(rules_of(diff(kTable, swapped)) == "diff.moved");
  CHECK(diff(kTable, swapped, R"({"key": "Name"})").empty());
}

TEST_CASE("the levels of a printed call tree count, but not their width") {
  const std::string lines = "main\n  child\n    leaf\n";
  CHECK(rules_of(diff(lines, "main\n  child\n  leaf\n")) == "diff.moved");
  CHECK(diff(lines, " main\n     child\n         leaf\n").empty());
  const std::string table = "Name      Calls\nmain          1\n  child       2\n    leaf      3\n";
  CHECK_HAS(golden_of(table), "| main     | 1\n|   child  | 2\n|     leaf | 3\n");
  CHECK(rules_of(diff(table, edited(table, "    leaf", "  leaf  "))) == "diff.moved");
  CHECK(rules_of(diff(table, edited(table, "    leaf", "  leaf  "), kByShape)) == "diff.value");
  CHECK(diff("Name  Calls\nmain      1\n add      2\n", "Name  Calls\nmain      1\nadd       2\n").empty());
}

TEST_CASE("a key pairs rows also where a tolerance covers every field") {
  const std::string settings = R"({"key": "name", "tolerance": {"/**": {"relative": "5%"}}})";
  CHECK(diff("name,n\nadd,100\nmul,200\n", "name,n\nmul,201\nadd,101\n", settings).empty());
  CHECK(rules_of(diff("name,n\nadd,100\nmul,200\n", "name,n\nmul,101\nadd,101\n", settings)) == "diff.value");
  CHECK(diff(R"([{"name": "add", "n": 100}, {"name": "mul", "n": 200}])",
             R"([{"name": "mul", "n": 201}, {"name": "add", "n": 101}])", settings)
            .empty());
}

TEST_CASE("a tolerance's unit meets the one in a header, a key or a trace") {
  const std::string within = R"({"tolerance": {"/**": {"absolute": "2us"}}})";
  const std::string output = GENERATE("name,total_ms\nadd,5.000\nmul,1.0\n", R"({"total_ms": 5.000})");
  CHECK(diff(output, edited(output, "5.000", "5.002"), within).empty());
  CHECK(rules_of(diff(output, edited(output, "5.000", "5.003"), within)) == "diff.value");
  CHECK(diff(trace_of({span("a", "1", "5")}), trace_of({span("a", "1", "7")}), within).empty());
  CHECK(rules_of(diff(trace_of({span("a", "1", "5")}), trace_of({span("a", "1", "8")}), within)) == "diff.value");
}

}  // namespace
}  // namespace tracegold::testing
