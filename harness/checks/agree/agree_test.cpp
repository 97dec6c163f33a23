#include "testing/catch.hpp"
#include "testing/outputs.hpp"

namespace tracegold::testing {
namespace {

const std::string kOperator = R"("cat": "cpu_op")";

// PyTorch does not count an only child that is named like its parent.
const std::string kTrace = kineto_trace_of(
    {span("aten::sum", "100.001", "60", kOperator), span("aten::sum", "110.001", "40", kOperator),
     span("a_very_long_name", "200.001", "25", kOperator), span("a_very_long_name", "300.001", "15", kOperator)});

const std::string kTable = R"(-----------  ----------  --------  -----------  ---------  ------------  ----------
       Name  Self CPU %  Self CPU  CPU total %  CPU total  CPU time avg  # of Calls
-----------  ----------  --------  -----------  ---------  ------------  ----------
  aten::sum      60.00%  60.000us       60.00%   60.000us      60.000us           1
a_very_l...      40.00%  40.000us       40.00%   40.000us      20.000us           2
-----------  ----------  --------  -----------  ---------  ------------  ----------
Self CPU time total: 100.000us
)";

TEST_CASE("a table agrees with its trace, through cut names and merged children") {
  CHECK(rules_of(check_together({kTrace, kTable})).empty());
}

TEST_CASE("among many outputs each is compared with the first that have its names, and that is said") {
  const auto table = [](const std::string& name, const std::string& calls) {
    return "name,calls,total_us\n" + name + "," + calls + ",30\n" + name + "_more,1,10\n";
  };
  std::vector<std::string> outputs(33, table("load", "2"));
  CHECK(rules_of(check_together(outputs)).empty());
  outputs.push_back(table("store", "2"));
  CHECK(rules_of(check_together(outputs)) == "check.partial?");
  outputs.push_back(table("store", "3"));
  CHECK(rules_of(check_together(outputs)) == "check.partial? agree.count");
}

TEST_CASE("a title right above the table is not taken for its header") {
  const std::string titled = "This report only display top-level ops statistics\n" + kTable;
  CHECK(rules_of(check_together({kTrace, titled})).empty());
  CHECK(rules_of(check_together({edited(kTrace, "\"dur\": 25", "\"dur\": 26"), titled})) == "agree.time");
}

TEST_CASE("the further lines of a source location are no operations") {
  CHECK(rules_of(check_together({kineto_trace_of({span("aten::sum", "100.001", "60", kOperator)}),
                                 R"(---------  ----------  --------  -----------  ---------  ----------  ---------------
     Name  Self CPU %  Self CPU  CPU total %  CPU total  # of Calls  Source Location
---------  ----------  --------  -----------  ---------  ----------  ---------------
aten::sum     100.00%  60.000us      100.00%   60.000us           1  a.py(5): step
                                                                     a.py(9): main

---------  ----------  --------  -----------  ---------  ----------  ---------------
Self CPU time total: 60.000us
)"}))
            .empty());
}

TEST_CASE("agree.count, agree.time and agree.missing say what differs") {
  CHECK(rules_of(check_together({kTrace, edited(kTable, "20.000us           2", "10.000us           4")})) ==
        "agree.count");
  CHECK(rules_of(check_together({edited(kTrace, "\"dur\": 25", "\"dur\": 25.01"), kTable})) == "agree.time");
  const Findings renamed = check_together({kTrace, edited(kTable, "aten::sum", "aten::mul")});
  CHECK(rules_of(renamed) == "agree.missing");
  CHECK_HAS(messages_of(renamed), "\"aten::mul\" is only in output1.");
}

TEST_CASE("a table that is cut to its top rows misses nothing") {
  const size_t row = kTable.find("a_very");
  CHECK(rules_of(check_together({kTrace, std::string(kTable).erase(row, kTable.find("---", row) - row)})).empty());
}

TEST_CASE("agree.total fires on two totals") {
  const auto with_total = [](const std::string& total) {
    return R"x({"calls": [], "device_metrics": {"cpu0": {"Duration (us)": {"microseconds": )x" + total + "}}}}";
  };
  CHECK(rules_of(check_together({with_total("100.5"), with_total("101.5")})) == "agree.total");
  CHECK(rules_of(check_together({with_total("100.5"), with_total("100.50")})).empty());
}

TEST_CASE("agree.nothing warns where the files have nothing in common") {
  CHECK(rules_of(check_together({kTrace, "Name,Calls\nadd,1\n"})) == "agree.nothing?");
}

std::string operator_table(const std::string& row) {
  const std::string rule = "----------  ----------  --------  ---------  ----------\n";
  return rule + "      Name  Self CPU %  Self CPU  CPU total  # of Calls\n" + rule + row + "\n" + rule +
         "Self CPU time total: 10.000us\n";
}

std::string cpu_op(const std::string& name, const std::string& start, const std::string& duration) {
  return span(name, start, duration, R"("cat": "cpu_op")");
}

TEST_CASE("an operator's overloads have one row in PyTorch's table") {
  const std::string table = operator_table(" aten::add     100.00%  10.000us   10.000us           1");
  const std::string trace =
      kineto_trace_of({cpu_op("aten::add.Tensor", "1.001", "10"), cpu_op("aten::add.out", "2", "4")});
  CHECK(rules_of(check_together({trace, table})).empty());
  CHECK_HAS(rules_of(check_together({edited(trace, "add.Tensor", "mul.Tensor"), table})), "agree.");
}

TEST_CASE("a table of top-level operators may lack the calls inside others") {
  const std::string table = operator_table(
      "aten::ones      50.00%   5.000us    8.000us           1\n aten::add      20.00%   2.000us    2.000us           "
      "1");
  const std::string trace = kineto_trace_of(
      {cpu_op("aten::ones", "1.001", "8"), cpu_op("aten::add", "2", "3"), cpu_op("aten::add", "20", "2")});
  CHECK(rules_of(check_together({trace, "This report only display top-level ops statistics\n" + table})).empty());
  CHECK(rules_of(check_together({trace, table})) == "agree.count");
}

}  // namespace
}  // namespace tracegold::testing
