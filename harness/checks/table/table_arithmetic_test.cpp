#include "testing/catch.hpp"
#include "testing/outputs.hpp"

namespace tracegold::testing {
namespace {

const std::string kTable = R"(Name    Calls  Self (ms)  Total (ms)  Avg (ms)  Min (ms)  Max (ms)  Self %  Cumulative %
matmul      3      60.00       70.00     23.33     20.00     29.00   60.00         60.00
relu        4      30.00       30.00      7.50      7.10      7.90   30.00         90.00
add         7      10.00       10.00      1.43      1.10      1.80   10.00        100.00
Total      14     100.00
)";

TEST_CASE("table.arithmetic is quiet on rounding, on inclusive columns and on a table of the top rows") {
  CHECK(rules_of(check_by(Rule::table_arithmetic, kTable)).empty());
  CHECK(inspected(kTable).inspection.coverage.at("table.arithmetic") > 20);
  CHECK(rules_of(check_by(Rule::table_arithmetic, kTable.substr(0, kTable.find("add")))).empty());
}

TEST_CASE("table.arithmetic fires on each relation") {
  const auto [from, to, said] = GENERATE(table<std::string, std::string, std::string>({
      {"7.10", "7.60", "\"Min (ms)\" exceeds \"Avg (ms)\""},
      {"29.00", "23.00", "\"Avg (ms)\" exceeds \"Max (ms)\""},
      {"10.00      1.43", " 9.98      1.43", "\"Self (ms)\" exceeds \"Total (ms)\""},
      {"23.33", "23.36", "23.36 x 3 gives"},
      {"7.90   30.00         90.00", "7.90   29.00         89.00", "\"Self %\" is not \"Self (ms)\" over"},
      {"100.00\nTotal", " 99.00\nTotal", "is not the running sum"},
      {"14     100.00", "14     200.00", "Every row is counted twice"},
  }));
  const Findings findings = check(edited(kTable, from, to));
  CHECK(has_error(findings));
  CHECK_HAS(rules_of(findings), "table.arithmetic");
  CHECK_HAS(messages_of(findings), said);
}

TEST_CASE("one wrong share is blamed on its row, and a wrong total on the total") {
  const std::string table =
      "Name  Time (us)  Percent\na      1855.002    46.38\nb       767.218    19.18\nc       422.400    10.56\n\nWall "
      "(us): 4000.000\n";
  const std::string roles = R"x({"roles": {"tables": [{"total": "Wall (us)"}]}})x";
  CHECK(rules_of(check_by(Rule::table_arithmetic, table, roles)).empty());
  CHECK_HAS(messages_of(check(edited(table, "422.400", "422.610"), roles)),
            "\"c\": 422.610 gives 10.56525, not 10.56.");
  CHECK_HAS(messages_of(check(edited(table, "4000.000", "5000.000"), roles)), "is 5000.000, but the shares are of");
}

TEST_CASE("a total below an unknown table may be larger than its rows, but not smaller or double") {
  const std::string table =
      "Name  Self (ms)  Share (%)\nadd       6.000      60.00\nmul       4.000      40.00\n\nTotal: ";
  CHECK(rules_of(check_by(Rule::table_arithmetic, table + "12.000ms\n")).empty());
  CHECK(rules_of(check(table + "2.000ms\n")) == "table.arithmetic?");
  CHECK(rules_of(check(table + "20.000ms\n")) == "table.arithmetic");
  CHECK_HAS(messages_of(check("Name,Calls,Avg (us),Total (us)\nadd,2,99,30\n")), "99 x 2 gives 198, not 30.");
}

TEST_CASE("an unknown table may list groups that each have their own total") {
  const std::string table =
      "Name,Self (ms),Share (%)\nadd,3.000,75.00\ncopy,1.000,25.00\nmalloc,180.0,90.00\nsync,20.00,10.00\n";
  CHECK(rules_of(check_by(Rule::table_arithmetic, table)).empty());
  CHECK_HAS(rules_of(check(edited(table, "25.00", "35.00"))), "table.arithmetic");
}

}  // namespace
}  // namespace tracegold::testing
