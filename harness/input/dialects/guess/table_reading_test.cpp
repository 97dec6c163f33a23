// Tables as profilers really print them, each beside its near miss.
#include "testing/catch.hpp"
#include "testing/outputs.hpp"
#include "testing/project.hpp"

namespace tracegold::testing {
namespace {

std::string rules_in(const std::string& output) { return rules_of(check(output)); }

size_t rows_in(const std::string& output) { return inspected(output).profile.value().roles.tables.at(0).rows.size(); }

TEST_CASE("a column with a unit of time is a time, whatever its other words") {
  const auto with = [](const std::string& header) {
    return rules_in("Name,Calls," + header + "\nadd,1,-3\nmul,2,4\n");
  };
  for (const char* header :
       {"Wall clock (s)", "Memory copy (ms)", "Index build (us)", "hash_ns", "ms/step", "Line time (s)"})
    CHECK(with(header) == "time.negative");
  for (const char* header : {"Offset (ms)", "Start (s)", "Timeout (ms)", "bytes/s", "mem_s", "clock_ns"})
    CHECK(with(header).empty());
}

TEST_CASE("the keys of an object are read in any letter case, and under a heading such as stats") {
  CHECK(rules_in(R"({"MINTIMEMS": 5, "maxtimems": 2})") == "table.arithmetic");
  CHECK(rules_in(R"({"MINTIMEMS": 1, "maxtimems": 2})").empty());
  CHECK(rules_in(R"([{"name": "a", "stats": {"min": 5, "max": 2}}, {"name": "b", "stats": {"min": 1, "max": 2}}])") ==
        "table.arithmetic");
  CHECK(rules_in(R"([{"name": "a", "heap": {"total": 1, "max": 2}}, {"name": "b", "heap": {"total": 1, "max": 2}}])")
            .empty());
}

TEST_CASE("a share may be of any column") {
  CHECK(rules_in("Name,Calls,Time (ms),%\na,50,1.0,50.0\nb,30,7.0,30.0\nc,15,2.0,15.0\nd,5,9.0,5.0\n").empty());
  CHECK(rules_in("Name,Self (ms),Total (ms),Share (%)\na,1.0,60.0,60.0\nb,8.0,30.0,30.0\nc,5.0,10.0,10.0\n").empty());
  CHECK(rules_in("Name,Calls,Time (ms),%\na,50,1.0,50.0\nb,30,7.0,30.0\nc,15,2.0,15.0\nd,5,9.0,2.0\n") ==
        "table.arithmetic");
}

TEST_CASE("a Total row is no span") {
  for (const char* footer : {"Total,0,700", "TOTAL:,1712195495505582,700"}) {
    const Inspected output =
        inspected(std::string("name,start_us,duration_us\nload,1712195495505582,100\nstep,1712195495505682,600\n") +
                  footer + "\n");
    CHECK(output.findings.empty());
    CHECK(output.profile.value().trace->events.size() == 2);
  }
}

TEST_CASE("an operator named Sum is no footer") {
  const std::string rows = "Name,Calls,Self (ms)\nMatMul,2,9.0\nRelu,3,4.0\nAdd,1,2.0\n";
  CHECK(rules_in(rows + "Sum,1,0.5\n").empty());
  CHECK(rules_in(rows + "sum,6,1.5\n").empty());
  CHECK(rules_in(rows + "Sum,6,17.0\n") == "table.arithmetic");
  CHECK(rules_in(rows + "Sum,,3.0\n") == "table.arithmetic");
}

const std::string kPerfHeader =
    "# Samples: 10  of event 'cycles'\n# Overhead  Command  Shared Object  Symbol\n# ........  .......  .............  "
    "........\n#\n";
const std::string kHeavy = "    70.00%  w        w              [.] heavy\n";
const std::string kLight = "    30.00%  w        w              [.] light\n";
const std::string kGraph =
    "            |\n            ---heavy\n               |--60.00%--a\n                --10.00%--b\n\n";

TEST_CASE("the call graphs of perf are not rows, and stay in the golden") {
  CHECK(rows_in(kPerfHeader + kHeavy + kGraph + kLight + kGraph) == 2);
  CHECK(rows_in(kPerfHeader + kHeavy + "60.00% main;heavy\n10.00% init;heavy\n" + kLight) == 2);
  const std::string report = kPerfHeader + kHeavy + kGraph + kLight;
  CHECK(has_error(diff(report, edited(report, "--a", "--c"))));
}

TEST_CASE("a spinner, a bell and the end of a DOS file leave a table text") {
  const std::string table = "Name   Calls  Total (ms)\na          2        60.0\nb          4        40.0\n";
  CHECK(golden_of("working |\b/\b\u25D0\bdone\a\n" + table + "\x1A") == golden_of("working done\n" + table));
  CHECK(rules_in(std::string("\b\x96\x01\x1A\x03zzz")) == "input.unsupported");
}

TEST_CASE("what a program printed above a CSV is no part of it") {
  const std::string printed = GENERATE("Loading model, please wait, almost there\n",
                                       "a, b\nepoch 1, loss 0.3, lr 0.1, ok\n", "using cpu,gpu,tpu,npu\n");
  const std::string table =
      GENERATE("Name,Calls,Time (ms)\n\"f(a,b)\",1,2\ng,3,-4\n", "Name;Calls;Time (ms)\nf;1;2\ng;3;-4\n");
  CHECK(rules_in(printed + table) == "time.negative");
  CHECK(rows_in(printed + table) == 2);
  CHECK(rows_in(printed + edited(table, "\ng", "\n  \ng")) == 2);
  CHECK(rows_in("one, two, three\nName, Calls, Time\nf, 1, 2\n") == 1);
}

TEST_CASE("a number past the limit on exponents is refused, and a hash that looks like one is text") {
  CHECK(rules_in("Name,Total (ms)\na,-1e6000\nb,2\n") == "input.limit");
  CHECK(rules_in("Name   Total (ms)\na      1.5e-7000\nb      2\n") == "input.limit");
  CHECK(rules_in("Name,Commit,Total (ms)\na,12e45678,1\nb,12345678,2\n").empty());
}

TEST_CASE("a name with blanks around it agrees with its row") {
  const std::string table = "Name   Calls  Total (us)\nstep       1        10.0\n";
  for (const char* name : {"step ", " step"})
    CHECK_FALSE(has_error(check_together({trace_of({span(name, "1", "10")}), table})));
  CHECK(has_error(check_together({trace_of({span("step ", "1", "20")}), table})));
}

TEST_CASE("table.arithmetic sees an inclusive share above the whole, but allows several cores") {
  const auto with = [](const std::string& header, const std::string& share) {
    return rules_in("Name," + header + "\nf," + share + "\ng,20.0\n");
  };
  CHECK(with("cumul%", "136.5") == "table.arithmetic?");
  CHECK(with("Inclusive (%)", "200") == "table.arithmetic?");
  CHECK(with("Inclusive (%)", "100.0").empty());
  CHECK(with("CPU %", "380.0").empty());
}

TEST_CASE("table.arithmetic sees parts of a row that add up to more than the whole") {
  CHECK(rules_in("Name,Python %,Native %,System %\nf,70.0,45.0,1.0\ng,1.0,1.0,1.0\n") == "table.arithmetic?");
  CHECK(rules_in("CPU,%usr,%sys,%idle\nall,60.0,30.0,30.0\nfirst,1.0,1.0,98.0\n") == "table.arithmetic?");
  CHECK(rules_in("CPU,%usr,%sys,%idle\nall,60.1,30.0,10.0\nfirst,1.0,1.0,98.0\n").empty());
  CHECK(rules_in("Command,%usr,%system\nmake,350.0,30.0\nsh,1.0,1.0\n").empty());
}

TEST_CASE("table.arithmetic sees a deviation above the maximum") {
  CHECK(rules_in("Name,Avg (ns),Max (ns),StdDev (ns)\nf,5.0,9.0,40.0\n") == "table.arithmetic");
  CHECK(rules_in(R"({"mean_ms": 5, "max_ms": 9, "std_ms": 40})") == "table.arithmetic");
  CHECK(rules_in("Name,Avg (ns),Max (ns),StdDev (ns)\nf,5.0,9.0,6.0\n").empty());
  CHECK(rules_in("Name,mean,max,std\nweights,-5.0,1.0,4.0\n") == "time.negative?");
}

TEST_CASE("goldens of format 3 hold where a table is read better today") {
  const Project project;
  project.add_case("a", R"({"outputs": {"t.csv": {"golden": "shape"}, "r.json": {"golden": "shape"}, "p.txt": {}}})");
  project.write("cases/a/t.csv", "Name,Calls,Memory copy (ms)\nadd,1,3\n");
  project.write("cases/a/r.json", R"({"totaltimems": 3, "calls": 2, "datetime": "2024-05-06T07:08:09"})");
  project.write("cases/a/p.txt", "a, b, c\nName,Calls,Time\nadd,1,2\n");
  project.write(
      "golden/a/t.csv.shape",
      "# tracegold shape 3\ntable  columns=Name | Calls | Memory copy (ms)\n  add  Calls=1  Memory copy (ms)=3\n");
  project.write("golden/a/r.json.shape",
                "# tracegold shape 3\njson  calls=2  datetime=\"2024-05-06T07:08:09\"  totaltimems=3\n");
  project.write("golden/a/p.txt", "# tracegold text 3\n> a, b, c\n> Name,Calls,Time\n> add,1,2\n");
  CHECK_HAS(project.tracegold("run").printed, "1 passed");
  project.write("cases/a/t.csv", "Name,Calls,Memory copy (ms)\nadd,2,3\n");
  project.write("cases/a/r.json", R"({"totaltimems": 3, "calls": 3, "datetime": "2024-05-06T07:08:09"})");
  project.write("cases/a/p.txt", "a, b, c\nName,Calls,Time\nadd,1,5\n");
  const std::string printed = project.tracegold("run").printed;
  for (const char* golden : {"t.csv.shape", "r.json.shape", "p.txt"})
    CHECK_HAS(printed, std::string("See golden/a/") + golden);
}

}  // namespace
}  // namespace tracegold::testing
