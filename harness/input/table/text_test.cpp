#include "input/table/text.hpp"
#include "testing/catch.hpp"
#include "testing/outputs.hpp"

namespace tracegold::testing {
namespace {

const std::string kGolden = R"(# tracegold text 4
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
      "Name\u00a0\u00a0Calls\u00a0\u00a0Total\u00a0(us)\nmat\u00a0mul\u00a0\u00a03\u00a0\u00a041463."
      "85\nrelu\u00a0\u00a012\u00a0\u00a07.50\n",
      "Name\tCalls\tTotal (us)\nmat mul\t3\t41463.85\nrelu\t12\t7.50\n");
  INFO(text);
  CHECK(golden_of(kGolden) == kGolden);
  CHECK(golden_of(text) == kGolden);
}

TEST_CASE("text around a table is kept") {
  CHECK(golden_of("Report  of today,,\nName,Calls,Time\nadd,1,2\nmul,3,4\n") ==
        "# tracegold text 4\n> Report of today\n! Name | Calls | Time\n| add  | 1     | 2\n| mul  | 3     | 4\n");
}

TEST_CASE("a number may stand a single blank from the next cell") {
  CHECK_HAS(golden_of("   flat  flat%   sum%  name\n  2.00s 80.00% 80.00%  main work\n"),
            "| 2.00s | 80.00% | 80.00% | main work\n");
  CHECK_HAS(golden_of("   calls   errors syscall\n-------- -------- --------\n      34       13 open at\n      23      "
                      "    close\n"),
            "| 34    | 13     | open at\n| 23    |        | close\n");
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

TEST_CASE("the rows after a stray line are still checked") {
  const std::string table =
      GENERATE("Name   Calls  Time (ms)\nadd        1          9\nSTRAY\nmul        2          3\n",
               "| Name | Calls | Time (ms) |\n|---|---|---|\n| add | 1 | 9 |\nSTRAY\n| mul | 2 |  3 |\n");
  const std::string stray =
      GENERATE("warning: something happened", "Thread 2", "a.py:12: UserWarning: slow\n  warn(text)");
  const std::string text = edited(table, "STRAY", stray);
  INFO(text);
  CHECK(rules_of(check(text)).empty());
  CHECK(rules_of(check(edited(text, "  3", " -3"))) == "time.negative");
  CHECK_HAS(golden_of(text), "! Name | Calls | Time (ms)\n| mul  | 2     | 3\n");
}

TEST_CASE("sections of one table are not added up") {
  CHECK(
      rules_of(check("Name  Self (ms)  Share (%)\nadd        6.00      60.00\nmul        4.00      40.00\nThread two\n"
                     "add        3.00      75.00\nmul        1.00      25.00\n"))
          .empty());
}

TEST_CASE("table.syntax warns of a pipe row that does not fit, and fails one that is cut short") {
  const std::string rows = "| Name | Time (ms) |\n|---|---|\n| add | 9 |\n";
  CHECK(rules_of(check(rows + "| a|b | 5 |\n| sub | -3 |\n")) == "table.syntax? time.negative");
  for (const char* cut : {"| mu", "| 4", "| mul | 4"}) CHECK(rules_of(check(rows + cut)) == "table.syntax");
  CHECK(rules_of(check(rows + "| mul | 4 |")).empty());
  CHECK(rules_of(check(rows + "\nnode 1 | rank 0 | step 7\n")).empty());
}

TEST_CASE("a damaged text golden is refused") {
  CHECK(rules_of(check(kGolden + "<<<<<<< HEAD\n")) == "golden.unreadable");
}

}  // namespace
}  // namespace tracegold::testing
