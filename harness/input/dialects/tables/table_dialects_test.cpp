#include "testing/catch.hpp"
#include "testing/outputs.hpp"

namespace tracegold::testing {
namespace {

TEST_CASE("uftrace's report agrees with a trace of a recursive function, to the digits that it cuts") {
  const std::string report =
      "  Total time   Self time       Calls  Function\n  ==========  ==========  ==========  ========\n"
      "    2.000 ms    2.000 ms           2  walk\n";
  const std::string trace = trace_of({span("walk", "0", "2000.9"), span("walk", "10", "1500")});
  CHECK(rules_of(check_together({report, trace})).empty());
  CHECK(rules_of(check_together({report, edited(trace, "2000.9", "2002.5")})) == "agree.time");
  const std::string two_categories =
      trace_of({span("walk", "0", "2000.9", R"("cat": "a")"), span("walk", "10", "1500", R"("cat": "b")")});
  CHECK(rules_of(check_together({report, two_categories})).empty());
}

TEST_CASE("uftrace's seconds and minutes are read") {
  const std::string report =
      "  Total time   Self time       Calls  Function\n  ==========  ==========  ==========  ========\n"
      "    1.002  m   61.900  s           1  main\n";
  CHECK(rules_of(check_by(Rule::table_arithmetic, report)).empty());
  CHECK(rules_of(check(edited(report, "61.900", "64.000"))) == "table.arithmetic");
}

TEST_CASE("each event of perf report --group is checked") {
  const std::string report =
      "# Samples: 9\n#         Overhead  Command  Symbol\n# ................  .......  ......\n"
      "    70.00%  55.00%  demo     [.] a\n    30.00%  45.00%  demo     [.] b\n";
  CHECK(rules_of(check_by(Rule::table_arithmetic, report)).empty());
  CHECK(rules_of(check(edited(report, "45.00", "65.00"))) == "table.arithmetic");
}

TEST_CASE("a row of pstats with no calls does not end the table") {
  const std::string table =
      "   ncalls  tottime  percall  cumtime  percall filename:lineno(function)\n"
      "        0    0.000             0.000          profile:0(profiler)\n"
      "        2    0.400    0.200    0.400    0.200 {built-in method time.sleep}\n";
  CHECK(rules_of(check_by(Rule::table_arithmetic, table)).empty());
  CHECK(rules_of(check(edited(table, "  2  ", "  3  "))) == "table.arithmetic table.arithmetic");
}

TEST_CASE("Google Benchmark's times are read beside counters") {
  const std::string table =
      "Benchmark        Time           CPU Iterations\n----------------------------------------------\n"
      "BM_fill/8       41 ns         40 ns   17000000   190.1MB/s\n";
  CHECK(rules_of(check_by(Rule::time_negative, table)).empty());
  CHECK(rules_of(check(edited(table, " 40 ns", "-40 ns"))) == "time.negative");
  CHECK(rules_of(check(edited(edited(table, " 40 ns", "-40 ns"), "Benchmark", "BENCHMARK"))) == "time.negative");
  CHECK(rules_of(diff(table, edited(table, "190.1", "201.7"), kByShape)).empty());
}

TEST_CASE("CSV rows may stop early with a separator, but not lose a cell or be cut short") {
  const std::string csv = "Id,Name,Time (us),Rule,Advice\n0,a,1.5,\n1,b,2.5,\n2,c,3.5,\n3,d,,grid,grow it\n";
  CHECK(rules_of(check_by(Rule::time_negative, csv)).empty());
  CHECK(rules_of(check(edited(csv, "1,b,2.5,", "1,b,2.5"))) == "table.syntax");
  CHECK(rules_of(check(csv + "4,e,4.5,")) == "table.syntax");
}

TEST_CASE("a row of units under a CSV header joins it, though some are not known") {
  CHECK_HAS(golden_of("Name,Duration,Rate\n,ms,GB/s\ncopy,1.5,3\nfill,2.5,4\n"), "Duration (ms) | Rate (GB/s)");
}

TEST_CASE("a CSV is found after a program's own output, and keeps its line numbers") {
  std::string printed = "array(shape=[60, 3], kind=float, order=C,\n";
  for (int line = 0; line < 60; ++line) printed += "0.5, 1.5, 2.5, 3.5,\n";
  const std::string header = GENERATE("Name,Calls,Time (us)\n", "\"Name\",\"Calls\",\"Time (us)\"\n");
  const Findings findings = check(printed + header + "add,1,-2\n");
  REQUIRE(rules_of(findings) == "time.negative");
  CHECK(findings[0].place.line == 63);
  CHECK_HAS(golden_of(printed + header + "add,1,2\n"), "> array(shape=[60, 3]");
}

TEST_CASE("idle time is found under other spellings, and in a type column") {
  const std::string ranking = "rank,name,type,time_us\n1,gap,Wait,50\n2,dense,MatMul,30\n";
  const std::string spelling = GENERATE("Idle", "(idle)", "<idle>");
  CHECK(rules_of(check(edited(ranking, "gap", spelling))) == "idle.row?");
  CHECK(rules_of(check(edited(ranking, "Wait", "IDLE"))) == "idle.row");
  CHECK(rules_of(check_by(Rule::idle_row, edited(ranking, "gap", "idle_loop"))).empty());
}

TEST_CASE("rows and a stated idle time that make the total prove idle.denominator") {
  const std::string json = R"({"idle_ms": 60, "total_ms": 100, "top": [
      {"name": "a", "self_ms": 30, "percent": 30.0}, {"name": "b", "self_ms": 10, "percent": 10.0}]})";
  CHECK(rules_of(check(json)) == "idle.denominator");
  CHECK(rules_of(check(edited(json, "60", "20"))).empty());
  const std::string text =
      "Top operations\nName  Self (ms)  Percent\na            30     30.0\nb            10     10.0\n\n"
      "Idle time: 60 ms\nTotal: 100 ms\n";
  CHECK(rules_of(check(text)) == "idle.denominator");
}

TEST_CASE("a blank cell in a summary of nsys is said to be unchecked") {
  const std::string table =
      "Time (%),Total Time (ns),Instances,Avg (ns),Name\n75.0,9000,2,4500.0,a\n25.0,3000,1,3000.0,b\n";
  CHECK(rules_of(check_by(Rule::table_arithmetic, table)).empty());
  const Findings findings = check(edited(table, "3000,", ","));
  CHECK(rules_of(findings) == "check.partial?");
  CHECK_HAS(messages_of(findings), R"x(column "Total Time (ns)" is blank)x");
}

TEST_CASE("XProf's op statistics are checked below a row of units") {
  const std::string units = GENERATE("", ",,,us,us,%\n", ",,calls,us,us,%\n");
  const std::string table =
      "Host/device,Operation,#Occurrences,Total self-time (us),Avg. self-time (us),Total self-time on Host (%)\n" +
      units + "Host,IDLE,0,60.0,0.0,0.6\nHost,dense,2,30.0,15.0,0.3\nHost,relu,2,10.0,5.0,0.1\n";
  CHECK(inspected(table).profile->roles.dialect == "xprof-tables");
  CHECK(rules_of(check(table)).empty());
  CHECK(rules_of(check(edited(table, "15.0", "16.0"))) == "table.arithmetic");
  CHECK(rules_of(check(edited(table, "30.0,15.0", "30.1,15.0"))).empty() == !units.empty());
}

TEST_CASE("an op profile whose children are empty records is read") {
  const std::string tree = R"({"name": "root", "metrics": {"rawTime": 4}, "children": [{}, {}]})";
  const std::string profile = R"({"byCategory": )" + tree + R"(, "byCategoryExcludeIdle": )" + tree + "}";
  CHECK(rules_of(check(profile)).empty());
  CHECK(rules_of(check(edited(profile, "[{}", R"([{"name": "a", "metrics": {"rawTime": -3}})"))) == "time.negative");
}

}  // namespace
}  // namespace tracegold::testing
