// What a case can do with text that is no table.
#include "testing/catch.hpp"
#include "testing/outputs.hpp"
#include "testing/project.hpp"

namespace tracegold::testing {
namespace {

const std::string kLog =
    "starting\r\n[prof] parse ran 3 times in 60 us (20 each)\r\nnoise\r\n[prof] emit ran 2 times in 50 us (25 "
    "each)\r\n";

std::string with_rows(const std::string& more = "") {
  return R"x({"roles": {"tables": [{"lines": "(?P<name>\\w+) ran (?P<count>\\d+) times in (?P<sum>\\S+) (us) .(?P<each>\\S+)",
      "columns": {"sum": "total_time us", "each": "average us"}}]})x" +
         more + "}";
}

TEST_CASE("the lines that match an expression are a table with roles") {
  CHECK(rules_of(check_by(Rule::table_arithmetic, kLog, with_rows())).empty());
  CHECK(rules_of(check(edited(kLog, "60 us", "62.9 us"), with_rows())).empty());  // an average that is cut off
  const Findings wrong = check(edited(kLog, "25 each", "35 each"), with_rows());
  CHECK(rules_of(wrong) == "table.arithmetic");
  CHECK(wrong.at(0).place.line == 4);
  CHECK(rules_of(check(kLog, with_rows(R"(, "expect": [{"row": "emit", "column": "sum", "min": "1ms"}])"))) ==
        "expect.bounds");
  CHECK(rules_of(check("starting\n", with_rows())) == "case.selector");
  CHECK_HAS(messages_of(stop_of([] { output_with(R"x({"roles": {"tables": [{"lines": "(a)"}]}})x"); })),
            "Name a group");
}

TEST_CASE("matched rows are in goldens, among the other lines") {
  const std::string shape = with_rows(R"(, "golden": "shape")");
  CHECK(golden_of(kLog, shape) ==
        "# tracegold shape 4\n> starting\ntable  columns=name | count | sum | each\n  emit  count=2\n  parse  "
        "count=3\n> noise\n");
  CHECK(diff(kLog, kLog, with_rows()).empty());
  const std::string framed = "Name   Calls\n-----  -----\nparse ran 3 times in 60 us (20\n-----  -----\ntotal      3\n";
  CHECK_HAS(golden_of(framed, shape), "\n> total 3\n");
  CHECK(rules_of(diff(kLog, edited(kLog, "60 us", "61 us"), with_rows())) == "diff.value");
}

TEST_CASE("expect.line counts the lines that match, in tables too") {
  const auto with = [](const std::string& expectation) {
    return rules_of(check(kLog, R"({"expect": [)" + expectation + "]}"));
  };
  CHECK(with(R"({"line": "^noise$"}, {"line": "ran", "count": 2}, {"line": "lost", "absent": true})").empty());
  CHECK(with(R"({"line": "^ran"})") == "expect.line");
  CHECK(with(R"({"line": "ran", "count": 1})") == "expect.line");
  CHECK(with(R"({"line": "noise", "absent": true})") == "expect.line");
  CHECK(check("Name  Calls\nrelu      3\n", R"({"expect": [{"line": "^relu {6}3$"}]})").empty());
  CHECK_HAS(messages_of(stop_of([] { output_with(R"({"expect": [{"line": "a", "min": 1}]})"); })), "takes only");
}

TEST_CASE("new --output takes a file that would be passed over") {
  const Project project;
  const std::string rest = " --runs 2 -- sh -c 'echo all is well >notes.log'";
  CHECK(project.tracegold("new a --output absent.log" + rest).status == 1);
  CHECK(project.tracegold("new a --output notes.log" + rest).status == 0);
  CHECK_HAS(project.read("cases/a/case.json"), "\"notes.log\": {}");
}

}  // namespace
}  // namespace tracegold::testing
