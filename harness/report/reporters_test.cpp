#include "report/reporters.hpp"

#include <pugixml.hpp>

#include "base/text/strings.hpp"
#include "input/json/json.hpp"
#include "testing/catch.hpp"
#include "testing/outputs.hpp"

namespace tracegold::testing {
namespace {

const std::string kHostile = "<img src=x onerror=alert(1)>]]>&\x1B[2J\r\n::error::x,%0A ##[group]\x01\xFF";

Report hostile_report() {
  Finding finding = error(Rule::diff_value, {kHostile, 3}, kHostile);
  finding.file = finding.stated_in = kHostile;
  finding.expected = finding.actual = kHostile;
  Finding drawn = finding;
  drawn.picture = Timeline{{{kHostile, kHostile, {Time{}, kSecond}, true, kHostile}}, {{0, std::nullopt, kHostile}}};
  Finding charted = finding;
  charted.picture = ShareChart{{{kHostile, 0.5, 1}}};
  return {"run",
          {{.name = "fine", .is_case = true},
           {.name = kHostile,
            .findings = {finding, drawn, charted},
            .notes = {kHostile},
            .rerun = kHostile,
            .is_case = true},
           {.name = "skipped", .skip_reason = kHostile, .is_case = true},
           {.name = "broken", .findings = {error(Rule::case_invalid, {}, "why")}, .is_case = true}}};
}

TEST_CASE("names stay text on a terminal and in a CI log") {
  const std::string text = terminal_result(hostile_report().results[1], {});
  CHECK(text.find_first_of("\x1B\r\x01\xFF") == std::string::npos);
  CHECK_FALSE(Pattern(R"((?m)^\s*::|##\[)").found_in(text));
  CHECK_HAS(text, "<img src=x");
  CHECK_HAS(terminal_result(hostile_report().results[0], {.colour = true}), "\x1B[32mPASS");
}

TEST_CASE("each finding is one annotation, at the line that states what was expected") {
  const std::string text = github_annotations(hostile_report(), "");
  CHECK(std::ranges::count(text, '\n') == 4);
  CHECK_HAS(text, "%250A");
  Finding finding = error(Rule::diff_value, {"/a", 9}, "Changed.");
  finding.file = "trace.json";
  finding.stated_in = "/repository/golden/a,b/trace.json";
  finding.stated_line = 4;
  CHECK(github_annotations({"run", {{"demo", {finding}}}}, "/repository") ==
        "::error file=golden/a%2Cb/trace.json,line=4,title=diff.value in demo::trace.json:9  /a%0AChanged.\n");
}

TEST_CASE("JUnit XML is well formed and has each status") {
  const std::string text = junit_report(hostile_report());
  pugi::xml_document document;
  REQUIRE(document.load_string(text.c_str()).status == pugi::status_ok);
  CHECK(text.find_first_of("\x1B\x01\xFF") == std::string::npos);
  CHECK(document.select_nodes("//testsuite[@tests=4][@failures=1][@errors=1][@skipped=1]/testcase/*").size() == 3);
  CHECK_HAS(document.select_node("//failure[@type='diff.value']").node().text().get(),
            "<img src=x onerror=alert(1)>]]>&");
}

TEST_CASE("the JSON report is valid whatever the names") {
  const JsonDocument document = read_json(memory_source(json_report(hostile_report()), ""));
  CHECK(document.faults.empty());
  std::string statuses;
  for (const Value& entry : member(document.root, "cases").items) statuses += member(entry, "status").text.str() + " ";
  CHECK(statuses == "passed failed skipped broken ");
}

TEST_CASE("the page escapes names and puts failures first") {
  Report report = hostile_report();
  Result& result = report.results[1];
  result.description = result.kept_in = result.findings[0].condition = kHostile;
  result.findings[0].picture = FlameGraph{{{kHostile, 0, 0.5, 1, true}}};
  result.conditions = {{kHostile, Reaction::failed, {kHostile}, kHostile, kHostile}};
  const std::string page = html_report(report);
  CHECK_FALSE(contains(page, "<img"));
  CHECK(page.find("</b> &lt;img") < page.find("</b> fine"));
}

}  // namespace
}  // namespace tracegold::testing
