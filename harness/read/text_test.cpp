#include "read/text.hpp"
#include "testing/catch.hpp"
#include "testing/outputs.hpp"

namespace tracegold::testing {
namespace {

const std::string kGolden = R"(# tracegold text 1
! Name    | Calls | Total (us)
| mat mul | 3     | 41463.85
| relu    | 12    | 7.50
)";

TEST_CASE("a table gives one golden however it is saved") {
  const std::string text = GENERATE(
      "Name      Calls  Total (us)\nmat mul       3    41463.85\nrelu         12        7.50\n",
      "Name      Calls  Total (us)\r\nmat mul       3    41463.85\r\n\r\nrelu         12        7.50",
      "\xEF\xBB\xBF-------  -----  ----------\n   Name  Calls  Total (us)\n-------  -----  ----------\nmat mul      3  "
      " 41,463.85\n   relu     12        7.50\n",
      "Name      Calls   Total\n                   (us)\nmat mul       3  41.463,85\nrelu         12       7,50\n",
      "\x1B[1mName\x1B[0m      Calls  Total (us)\nmat mul       3   41 463,85\nrelu         12        7,50\n",
      "| Name | Calls | Total (us) |\n|---|--:|--:|\n| mat mul | 3 | 41463.85 |\n| relu | 12 | 7.50 |\n",
      "   Name | Calls | Total (us)\n----------------\nmat mul |     3 |   41463.85\n   relu |    12 |       7.50\n",
      "┌──────┬───┬───┐\n│ Name │ Calls │ Total (us) │\n├──────┼───┼───┤\n│ mat mul │ 3 │ 41463.85 │\n│ relu │ 12 │ "
      "7.50 │\n└──────┴───┴───┘\n",
      "Name,Calls,Total (us)\n\"mat mul\",3,\"41,463.85\"\n\nrelu,12,7.50\n",
      "sep=;\r\nName;Calls;Total (us);\r\nmat mul;3;41463,85;\r\nrelu;12;7,50;\r\n",
      "Name\tCalls\tTotal (us)\nmat mul\t3\t41463.85\nrelu\t12\t7.50\n");
  INFO(text);
  CHECK(golden_of(kGolden) == kGolden);
  CHECK(golden_of(text) == kGolden);
}

TEST_CASE("text around a table is kept") {
  CHECK(golden_of("Report  of today,,\nName,Calls,Time\nadd,1,2\nmul,3,4\n") ==
        "# tracegold text 1\n> Report of today\n! Name | Calls | Time\n| add  | 1     | 2\n| mul  | 3     | 4\n");
}

TEST_CASE("a name may hold the table's own separator") {
  CHECK_HAS(golden_of("       Name | Calls\n-------------------\n operator|| |     3\n"), R"(| operator\|\| | 3)");
  CHECK_HAS(golden_of("Name,Calls\n\"f(a, \"\"b\"\")\",3\n"), R"(| f(a, "b") | 3)");
}

TEST_CASE("table.ambiguous warns where nothing decides what a comma is") {
  const std::string table = "Name  Time (ms)\nadd       1,234\nmul       2,500\n";
  CHECK(rules_of(check(table)) == "table.ambiguous?");
  CHECK(rules_of(check(edited(table, "2,500", " 2,50"))).empty());
  CHECK(rules_of(check(table, R"({"decimal": "comma"})")).empty());
  CHECK_HAS(golden_of(table, R"({"decimal": "comma"})"), "1.234");
  CHECK_HAS(golden_of(table, R"({"decimal": "point"})"), "1234");
}

TEST_CASE("table.syntax fires on a row that does not fit its header") {
  const std::string rows = "Name,Calls,Time\nadd,1,2\nmul,3,4\nsub,5,6\ndiv,7,8\n";
  CHECK(rules_of(check(rows)).empty());
  CHECK_HAS(messages_of(check(rows + "f(a,b),1,2\n")), "Line 6 has 4 cells; the header has 3.");
  CHECK(rules_of(check(rows + "\"cut")) == "table.syntax");
}

TEST_CASE("a damaged or later text golden is refused") {
  CHECK(rules_of(check(kGolden + "<<<<<<< HEAD\n")) == "golden.unreadable");
  CHECK_HAS(messages_of(check(edited(kGolden, "text 1", "text 2"))), "later format");
}

}  // namespace
}  // namespace tracegold::testing
