#include <fmt/format.h>

#include "base/text/strings.hpp"
#include "report/reporters.hpp"
#include "testing/catch.hpp"
#include "testing/kineto.hpp"

namespace tracegold::testing {
namespace {

std::string page_of(const Findings& findings) { return html_report({"check", {{"file", findings}}}); }

size_t times_in(const std::string& page, std::string_view part) {
  return (page.size() - replace_all(page, part, "").size()) / part.size();
}

TEST_CASE("the page draws each kind of finding") {
  CHECK_HAS(page_of(check(trace_of(
                {span("a", "1750000000000100", "9"), span("b", "1750000000000200", "9"), span("c", "5", "9")}))),
            "class=\"break\"");
  CHECK_HAS(page_of(check(trace_of({span("a", "10", "50"), span("b", "40", "50")}))),
            R"(class="fault" style="left:36.9%;width:61.6%">b<)");
  CHECK_HAS(page_of(check("Rank,Operation,Share (%)\n1,IDLE,60\n2,add,30\n3,mul,10\n")), "75.00&nbsp;%");
  CHECK_HAS(page_of(diff("Name,Time\nadd,1234.5\n", "Name,Time\nadd,1284.5\n")), "12<mark>8</mark>4.5");
}

TEST_CASE("the page's index links each failure and names the rules that failed it") {
  const Findings findings{error(Rule::diff_value, {}, "a"), warning(Rule::span_overlap, {}, "b"),
                          error(Rule::diff_value, {}, "c"), error(Rule::idle_row, {}, "d")};
  const std::string page = html_report(
      {"run", {{"fine"}, {.name = "bad", .findings = findings, .kept_in = "out/bad", .description = "It adds up"}}});
  CHECK_HAS(page, R"(<a href="#r1">bad</a> <code>diff.value, idle.row</code></li></ol>)");
  CHECK_HAS(page, R"(id="r1" open><summary><b class="failed">failed</b> bad)");
  CHECK_HAS(page, "<p>It adds up</p>");
  CHECK_HAS(page, "<code>out/bad</code>");
  CHECK_FALSE(contains(page, "Left out"));
}

TEST_CASE("the page keeps the total of differences where it cuts their list short") {
  Findings findings(20, error(Rule::diff_value, {}, std::string(1000, 'x')));
  findings.push_back(error(Rule::diff_more, {}, "There are 345 differences in all."));
  Report report{"run"};
  report.results.assign(200, {.name = "case", .findings = findings});
  const std::string page = html_report(report);
  CHECK(times_in(page, "findings of diff.value") == 200);
  CHECK(times_in(page, "There are 345 differences in all.") == 200);
}

TEST_CASE("the page shares its room among 200 failures, and says what it left out") {
  Report report{"run"};
  report.results.assign(200, {.name = "case",
                              .findings = Findings(20, error(Rule::diff_value, {}, std::string(1000, 'x'))),
                              .rerun = "again"});
  report.results.back().findings = {error(Rule::idle_row, {}, "The last one.")};
  const std::string page = html_report(report);
  CHECK(page.size() < 2'000'000);
  CHECK(times_in(page, "</summary><article>") == 200);
  CHECK(times_in(page, "<code>again</code>") == 200);
  CHECK(times_in(page, "<h2>") == 199 * 6 + 1);
  CHECK(times_in(page, "Left out for lack of room: 14 findings of diff.value.") == 199);
  CHECK_HAS(page, "The last one.");
}

TEST_CASE("the page stays under 2 MB however much is wrong, and links only to what it has") {
  Report report{"run"};
  report.results.assign(3000, {"case", Findings(3, error(Rule::diff_value, {}, std::string(400, '<')))});
  const std::string page = html_report(report);
  CHECK(page.size() < 2'000'000);
  const size_t shown = times_in(page, "<details");
  CHECK_HAS(page, fmt::format("leaves out {} failures", 3000 - shown));
  CHECK_FALSE(contains(page, fmt::format("#r{}\"", shown + 1)));
}

TEST_CASE("the page draws a changed row once, with its changed columns in view") {
  std::string table = "Name";
  std::string row = "add";
  for (int column = 1; column <= 50; ++column) {
    table += fmt::format(",c{}", column);
    row += fmt::format(",{}", 100 + column);
  }
  table += "\n" + row + "\n";
  const std::string page = page_of(diff(table, edited(edited(table, "120", "920"), "149", "949")));
  CHECK(times_in(page, "<h2>") == 2);
  CHECK(times_in(page, "<thead>") == 1);
  const std::string in_view = page.substr(0, page.find("unchanged fields"));
  CHECK_HAS(in_view, "<mark>9</mark>20");
  CHECK_HAS(in_view, "<mark>9</mark>49");
  CHECK_FALSE(contains(in_view, "<td>119"));
  CHECK(times_in(page_of(diff("Name,N\na,1\nb,2\n", "Name,N\na,3\nb,4\n")), "<thead>") == 2);
}

TEST_CASE("the page does not mark a field that is within its tolerance") {
  const std::string page = page_of(diff(R"([{"name": "a", "t": 100, "n": 1}])", R"([{"name": "a", "t": 101, "n": 2}])",
                                        R"({"tolerance": {"t": {"relative": "5%"}}})"));
  CHECK_HAS(page, R"(<tr class="changed"><th scope="row">n<)");
  CHECK_HAS(page, R"(<tr><th scope="row">t<)");
}

TEST_CASE("the page keeps the changed part of a long cell") {
  const std::string half(400, 'k');
  const auto table = [&](const char* type) { return fmt::format("Name,Kernel\nadd,{}<{}>{}\n", half, type, half); };
  CHECK_HAS(page_of(diff(table("float"), table("double"))), "<mark>double");
}

TEST_CASE("the page's timeline draws or names every track with a fault") {
  std::vector<std::string> events;
  const auto add = [&](int count, int thread, std::int64_t start) {
    for (int i = 0; i < count; ++i)
      events.push_back(fmt::format(R"({{"ph":"X","name":"e","pid":1,"tid":{},"ts":{},"dur":1}})", thread, start + i));
  };
  add(200, 0, 1'750'000'000'000'000);
  add(70, 1, 5000);
  for (int thread = 2; thread <= 40; ++thread) add(1, thread, 5000);
  const std::string page = page_of(check(trace_of(events)));
  for (int thread = 0; thread <= 40; ++thread) CHECK_HAS(page, fmt::format("<b>process 1, thread {}</b>", thread));
  CHECK_HAS(page, "Not drawn: 8 more tracks with a fault");
  CHECK_HAS(page, "70 x e");
  CHECK_HAS(page, "200 x e");
  CHECK_FALSE(contains(page, "more events at fault"));
}

TEST_CASE("the page draws a link that is wrong, and one that lacks an end") {
  const std::string wrong = page_of(
      check(session_of({on_host("python_function", "setup", 1, 5, R"("Python id": 1)"),
                        on_host("python_function", "step", 20, 5, R"("Python id": 3, "Python parent id": 1)")})));
  CHECK_HAS(wrong, "&quot;step&quot; names as its caller &quot;setup&quot;.");
  CHECK_HAS(wrong, "<line");
  CHECK_FALSE(contains(wrong, "not in the trace"));
  CHECK_HAS(page_of(check(session_of({call("cudaLaunchKernel", 10, 5)}))), "not in the trace");
}

TEST_CASE("the page draws changed shares as one flame graph") {
  const std::string was = "main;heavy 300\nmain;light 100\n";
  const std::string is = "main;heavy 100\nmain;light 300\n";
  const std::string page = page_of(diff(was, is, kByShape));
  CHECK(times_in(page, "<h2>") == 2);
  CHECK(times_in(page, "<b>Expected</b>") == 1);
  CHECK_HAS(page, R"(class="shrunk" style="left:0.0%;width:75.0%" title="heavy 75%")");
  CHECK_HAS(page, R"(class="grown" style="left:25.0%;width:75.0%" title="light 75%")");
  const std::string expecting = R"({"expect": [{"frame": "heavy", "share": "75%"}]})";
  CHECK_HAS(page_of(check(is, expecting)), "<code>heavy</code> 25%, expected 75%");
  // Its share is of two paths together, so neither has an expected width.
  CHECK_FALSE(contains(page_of(check(is + "other;heavy 50\n", expecting)), ", expected 75%"));
}

TEST_CASE("a flame graph for a share of another function has the text's number") {
  const std::string page = page_of(check("main;work;heavy 300\nmain;work;light 100\nmain;rest 600\n",
                                         R"({"expect": [{"frame": "heavy", "of": "work", "share": "20%"}]})"));
  CHECK_HAS(page, "but is 75%");
  CHECK_HAS(page, "<code>heavy</code> 75%, expected 20%");
  CHECK_FALSE(contains(page, "<code>rest</code>"));
}

TEST_CASE("the chart of shares has IDLE in view however far down it is, and folds the other rows") {
  std::string table = "Rank,Operation,Share (%)\n";
  for (int row = 1; row <= 19; ++row) table += fmt::format("{},op{},5.1\n", row, row);
  const std::string page = page_of(check(table + "20,IDLE,3.1\n"));
  CHECK(page.find(">IDLE</th>") < page.find("<summary>7 more rows"));
  CHECK(page.find("<summary>7 more rows") < page.find(">op19</th>"));
}

TEST_CASE("the instances that a message only counts can be opened") {
  std::vector<std::string> events;
  for (int i = 1; i <= 6; ++i) events.push_back(span(fmt::format("op{}", i), std::to_string(i * 100), "-5"));
  const std::string page = page_of(check(trace_of(events)));
  CHECK_HAS(page, "... and 3 more.");
  CHECK_HAS(page, "<summary>The other 3</summary><ul><li>&quot;op4&quot; ends");
}

TEST_CASE("the index keeps the part in which long names differ") {
  const std::string stem(400, 'k');
  const Findings findings{error(Rule::idle_row, {}, "d")};
  const std::string page =
      html_report({"run", {{stem + "[cuda]" + stem, findings}, {stem + "[xpu]" + stem, findings}}});
  for (const char* part : {"[cuda]", "[xpu]"}) CHECK(times_in(page, part) == 2);
}

TEST_CASE("what is said of the whole command is no pass, and is open above the results") {
  const std::string page =
      html_report({"run", {{"fine"}, {"also"}, {.name = "got", .notes = {"Not judged: 3 cases."}, .is_aside = true}}});
  CHECK_HAS(page, R"( open><summary><b class="note">note</b> got)");
  CHECK(page.find("Not judged") < page.find("fine"));
}

TEST_CASE("the page has examine's table") {
  const Result failed{.name = "threads",
                      .findings = {error(Rule::truth_time, {}, "Too long.")},
                      .is_case = true,
                      .headline = "Too long."};
  const std::string page =
      html_report({"examine", {{.name = "plain", .is_case = true, .headline = "wall time"}, failed}});
  CHECK_HAS(page,
            R"(<a href="#r1">FAIL</a><small class="rules">truth.<wbr>time</small></td><td class="said">Too long.)");
  CHECK_HAS(page, "pass</b>: the profile agrees");
}

TEST_CASE("the page has provoke's table") {
  Result result{.name = "timer", .findings = {error(Rule::time_negative, {}, "Below zero.")}, .is_case = true};
  result.findings.insert(result.findings.begin(), warning(Rule::idle_row, {}, "Known."));
  result.findings[0].pinned = true;
  for (Finding& finding : result.findings) finding.condition = "step-back";
  result.conditions = {{"apart"}, {"step-back", Reaction::failed, {"time.negative"}, "", "out/timer"}};
  const std::string page = html_report({"provoke", {result, {.name = "idle", .skip_reason = "No.", .is_case = true}}});
  CHECK_HAS(page, R"(<a href="#r1-step-back">FAIL</a><small class="rules">time.<wbr>negative</small>)"
                  R"(<small class="pinned">pinned: idle.<wbr>row</small>)");
  CHECK_HAS(page, R"(<h2 id="r1-step-back"><span class="error">)");
  CHECK_HAS(page, "FAIL</b>: it brought out a fault");
  CHECK_FALSE(contains(page, "BROKEN"));
  CHECK_HAS(page, R"(data-under="apart">skipped)");
  CHECK_HAS(page, "time.negative under step-back");
  CHECK_HAS(page, "Outputs under step-back</dt><dd><code>out/timer");
}

}  // namespace
}  // namespace tracegold::testing
