#include "testing/catch.hpp"
#include "testing/outputs.hpp"

namespace tracegold::testing {
namespace {

TEST_CASE("rows with a start and an end are spans without a declaration") {
  const auto [bytes, from, to, rules] = GENERATE(table<std::string, std::string, std::string, std::string>({
      // Past a double's precision, out of order and overlapping.
      {"op,start_ns,end_ns\na,9100000000000005,9100000000000009\nb,9100000000000001,9100000000000007\n", "09\n", "04\n",
       "time.negative"},
      {"op,start_ns,end_ns\na,5000,9000\nb,6000,7000\nc,6100,7100\n", "6000,7000",
       "1750000000000006000,1750000000000007000", "clock.mixed"},
      {"Start,End,Duration,Name\ns,s,ms,\n1.000100,1.002100,2.0004,a\n1.5,-,-,b\n", "2.0004", "2.1004",
       "table.arithmetic"},
      {"Start     Duration  Name\n1.250ms   3.100us   copy\n1.300ms   9.200us   scale\n1.310ms   1.200us   scale\n",
       "1.300ms", "1750000000.5s", "clock.mixed"},
      {"name,src_line,ns_since_start,exec_time_ns,thread\na,3,100,50,1\nb,4,120,90,1\nb,4,220,90,1\n", ",120,",
       ",1750000000000000120,", "clock.mixed"},
      {R"([{"name": "a", "start_time": 1750000000.25, "end_time": 1750000000.75, "duration_ms": 500.02},
           {"name": "b", "start_time": 1750000001.25, "end_time": 1750000001.50, "duration_ms": 250.01}])",
       "250.01", "450.01", "table.arithmetic"},
      {"op,start_us,end_us\na,5,9\nb,7,-1\n", "-1", "-2", "time.negative"},
      {"op,start,end\na,5,9\nb,6,7\n", "6,7", "7,6", "time.negative?"},
      {"op,gpu_start_ns,gpu_end_ns\na,5,9\nb,6,7\n", "6,7", "7,6", "time.negative?"},
  }));
  INFO(bytes);
  CHECK(rules_of(check_by(Rule::clock_mixed, bytes)).empty());
  CHECK(rules_of(check(edited(bytes, from, to))) == rules);
}

TEST_CASE("addresses, lines and columns that a case gives no role are no spans") {
  for (const char* headers :
       {"name,start_line,end_line", "name,start_addr,end_addr", "file,start,end", "size,start,end"})
    CHECK_FALSE(inspected(std::string(headers) + "\n1,9,5\n2,7,8\n").profile->trace);
  const std::string backwards = "op,start_ns,end_ns\na,9,5\n";
  CHECK(rules_of(check(backwards)) == "time.negative");
  CHECK(rules_of(check(backwards, R"({"roles": {"tables": [{"columns": {"end_ns": "none"}}]}})")).empty());
}

TEST_CASE("guessed spans meet expectations on events and rows, and keep the shape of a table") {
  const std::string table = "op,grid,start_ms,end_ms\na,64,5,25\nb,32,6,7\n";
  CHECK(rules_of(check(table, R"({"expect": [{"event": "a", "min": "20ms"}, {"row": "b", "count": 1}]})")).empty());
  CHECK(rules_of(check(table, R"({"expect": [{"event": "b", "min": "20ms"}]})")) == "expect.bounds");
  CHECK(diff(table, edited(table, "25", "29"), kByShape).empty());
  CHECK(rules_of(diff(table, edited(table, "64", "65"), kByShape)) == "diff.value");
}

TEST_CASE("a row with a blank start or a blank length is said to be unchecked") {
  const std::string table = "Start (ns),Duration (ns),Name\n100,5,a\n200,4,b\n300,6,c\n";
  CHECK(rules_of(check(edited(table, "200,4", "200,"))) == "check.partial?");
  CHECK_HAS(messages_of(check(edited(table, "200,4", ",4"))), R"x(column "Start (ns)" is blank)x");
  CHECK(rules_of(check(edited(table, "200,4", "200,N/A"))).empty());
  CHECK(rules_of(check(edited(table, "200,4", ","))).empty());
  CHECK(rules_of(check(table + ",15,Total\n")).empty());
}

TEST_CASE("rows are spans below a row of units that repeats those of the header") {
  const std::string table = "op,start_ms,end_ms\n,ms,ms\na,5,25\nb,6,7\n";
  CHECK(rules_of(check(table, R"({"expect": [{"event": "a", "min": "20ms", "max": "20ms"}]})")).empty());
  CHECK(rules_of(check(edited(table, "6,7", "7,6"))) == "time.negative");
}

}  // namespace
}  // namespace tracegold::testing
