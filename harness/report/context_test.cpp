#include "model/context.hpp"

#include <fmt/format.h>

#include "testing/catch.hpp"
#include "testing/kineto.hpp"
#include "testing/outputs.hpp"
#include "testing/project.hpp"

namespace tracegold::testing {
namespace {

// What `tracegold ARGUMENTS` prints, with these as a.json and b.json. The page is appended.
std::string told_of(const std::string& arguments, const std::string& first, const std::string& second = "") {
  const Project project;
  project.write("a.json", first);
  project.write("b.json", second);
  const std::string printed = project.tracegold(arguments + " --html page.html").printed;
  return printed + project.read("page.html");
}

std::string step_with(const std::string& middle) {
  return trace_of({span("step", "100", "900"), span("forward", "110", "500"), span("t", "120", "10"), middle,
                   span("relu", "200", "10"), span("backward", "700", "200"),
                   span("other", "150", "9", R"("tid": 2)")});
}

std::string flow_part(char phase, std::string_view id, int start) {
  return edited(backward_flow(phase, start), R"("id": 1)", fmt::format(R"("id": {})", id));
}

std::string two_operators_with(std::vector<std::string> events) {
  events.insert(events.end(), {on_host("cpu_op", "aten::mul", 10, 5, R"("Sequence number": 4)"),
                               on_host("cpu_op", "aten::add", 20, 5, R"("Sequence number": 5)"),
                               on_host("cpu_op", "AddBackward0", 50, 5, R"("Sequence number": 5)"),
                               on_host("cpu_op", "MulBackward0", 60, 5, R"("Sequence number": 4)")});
  return session_of(events);
}

}  // namespace

TEST_CASE("a finding on an event has its track, its enclosing spans and its neighbours") {
  const std::string told = told_of("check a.json", step_with(span("addmm", "150", "-5")));
  CHECK_HAS(told, R"("addmm" is on process 1, thread 1, in step > forward, after "t" and before "relu".)");
  for (const char* drawn :
       {R"(class="around" style="left:0.0%;width:98.5%">step<)", ">forward<", ">t<", ">relu<", ">addmm<"})
    CHECK_HAS(told, drawn);
  CHECK_FALSE(contains(told, ">backward<"));
  CHECK_FALSE(contains(told, ">other<"));

  const Project project;
  project.write("a.json", step_with(span("addmm", "150", "-5")));
  CHECK(
      to_json(member(member(project.json_report("check a.json"), "findings").items.at(0), "context")) ==
      R"([{"event": "addmm", "track": "process 1, thread 1", "inside": ["step", "forward"], "previous": "t", "next": "relu"}])");
}

TEST_CASE("a context follows stated parents, and keeps async spans apart from the calls of their thread") {
  const std::string spans = R"([
    {"traceId": "000000000000000a", "id": "0000000000000001", "name": "get", "timestamp": 1700000000000000, "duration": 90},
    {"traceId": "000000000000000a", "id": "0000000000000002", "parentId": "0000000000000001", "name": "sql", "timestamp": 1700000000000010, "duration": -4}])";
  CHECK_HAS(told_of("check a.json", spans), R"("sql" is on trace a, in get.)");
  const std::string async = R"({"ph": "b", "id": 1, "cat": "c", "name": "fetch", "pid": 1, "tid": 1, "ts": 150},
                               {"ph": "e", "id": 1, "cat": "c", "name": "fetch", "pid": 1, "tid": 1, "ts": 140})";
  CHECK_HAS(told_of("check a.json", step_with(async)), R"("fetch" is on process 1, thread 1.)");
  const std::string outer = R"({"ph": "b", "id": 2, "cat": "c", "name": "get", "pid": 1, "tid": 1, "ts": 101},
                               {"ph": "e", "id": 2, "cat": "c", "name": "get", "pid": 1, "tid": 1, "ts": 900},)";
  CHECK_HAS(told_of("check a.json", step_with(outer + async)), R"("fetch" is on process 1, thread 1, in get.)");
}

TEST_CASE("a long path of enclosing spans keeps both ends") {
  CHECK(spell_enclosing({.inside = {"a", "b", "c", "d", "e", "f", "g"}}) == "a > b > c > d > e > f > g");
  CHECK(spell_enclosing({.inside = {"a", "b", "c", "d", "e", "f", "g", "h"}}) == "a > b > (2 more) > e > f > g > h");
}

TEST_CASE("a flow without its other end has its id, its span and its likely partner") {
  const std::vector whole{flow_part('s', "2", 20), flow_part('f', "2", 50), flow_part('s', "7", 10)};
  const std::string cut = told_of("check a.json", two_operators_with(whole));
  CHECK_HAS(cut, R"("fwdbwd" with id 7 on "aten::mul" has no end. Its end probably belongs on "MulBackward0")");
  CHECK_HAS(cut, "&quot;aten::mul&quot; should lead to &quot;MulBackward0&quot;");

  std::vector renumbered = whole;
  renumbered.push_back(flow_part('f', R"("0xfeed00000000")", 60));
  const std::string parted = told_of("check a.json", two_operators_with(renumbered));
  CHECK_HAS(parted, R"(Its end is probably "fwdbwd" with id 280293860704256 (0xfeed00000000) on "MulBackward0")");
  CHECK_FALSE(contains(cut + parted, "not in the trace"));
  CHECK_FALSE(contains(parted, "Not drawn"));

  const std::string alone = session_of({on_host("cpu_op", "aten::mul", 10, 5, R"("Sequence number": 4)"), whole[2]});
  CHECK_HAS(told_of("check a.json", alone), "not in the trace");
}

TEST_CASE("an event that changed its parent is shown in its old and new place") {
  const std::string was = step_with(span("addmm", "150", "5"));
  const std::string is = step_with(span("addmm", "750", "5"));
  const std::string exact = told_of("diff a.json b.json", was, is);
  CHECK_HAS(exact, R"("addmm" is on process 1, thread 1, in step > backward.)");
  CHECK_HAS(exact, R"("addmm" was on process 1, thread 1, in step > forward, after "t")");
  CHECK_HAS(exact, "<td>step &gt; <mark>for</mark>ward</td><td>step &gt; <mark>back</mark>ward</td>");
  CHECK_FALSE(contains(told_of("diff a.json b.json", was, step_with(span("addmm", "151", "5"))), " was on "));

  const std::string shape = told_of("diff --shape a.json b.json", was, is);
  CHECK_HAS(shape, R"(<tr><th scope="row">inside</th><td>step</td><td>step</td></tr><tr class="changed">)");
  CHECK_HAS(shape, "<td><mark>for</mark>ward</td><td><mark>back</mark>ward</td>");
}

TEST_CASE("a difference under scripted clocks has its true context, and one with masked times has none") {
  const Project project;
  project.write("was.json", step_with(span("addmm", "150", "5")));
  project.write("is.json", step_with(span("addmm", "150", "6")));
  const auto printed_with = [&](const std::string& keys) {
    project.add_shell_case("c", "cp ${root}/$FILE.json t.json", keys);
    REQUIRE(project.shell("FILE=was tracegold update").status == 0);
    return project.shell("FILE=is tracegold run").printed;
  };
  CHECK_HAS(printed_with(R"("clocks": "scripted", "outputs": {"t.json": {"roles": {"clock": "unknown"}}})"),
            R"(, in step > forward, after "t" and before "relu".)");
  const std::string masked = printed_with(R"("outputs": {"t.json": {"mask": ["ts"], "roles": {"clock": "unknown"}}})");
  CHECK_HAS(masked, "expected 5, got 6");
  CHECK_FALSE(contains(masked, " is on "));
}

TEST_CASE("one of several equal events that changes its parent has moved") {
  const auto copies = [](const char* start) { return step_with(span("x", "150", "5") + "," + span("x", start, "5")); };
  const Findings findings = diff(copies("160"), copies("750"), kByShape);
  CHECK(rules_of(findings) == "diff.moved");
  CHECK_HAS(messages_of(findings), R"(moved from "forward" to "backward")");
}

TEST_CASE("long names of two parents keep the part in which they differ") {
  const std::string stem(150, 'k');
  const auto under = [&](const char* start, const std::string& inner) {
    return trace_of({span(stem + "<float>" + stem, "100", "100"), span(inner + "a", "110", "50"),
                     span(stem + "<double>" + stem, "300", "100"), span(inner + "a", "310", "50"),
                     span("x", start, "5")});
  };
  for (const auto& [from, to] : {std::pair{"170", "370"}, {"120", "320"}}) {
    const std::string message = messages_of(diff(under(from, "m"), under(to, "m"), kByShape));
    CHECK_HAS(message, "<float>");
    CHECK_HAS(message, "<double>");
  }
}

TEST_CASE("a section that a shape lost says what it held") {
  const std::string was = kineto_trace_of({call("cudaLaunchKernel", 10, 5), kernel(20, 5, 5)});
  CHECK_HAS(messages_of(diff(was, kineto_trace_of({call("cudaLaunchKernel", 10, 5), kernel(20, 5, 6)}), kByShape)),
            R"(It has "cudaLaunchKernel -> gemm" under "correlation". Each line names events that share an id)");
}

}  // namespace tracegold::testing
