// Other spellings of one output, and that goldens of the format before keep their own reading.
#include "input/dialects/load.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "base/text/strings.hpp"
#include "testing/catch.hpp"
#include "testing/outputs.hpp"

namespace tracegold::testing {
namespace {

Profile loaded(const std::string& bytes) { return load_profile(memory_source(bytes, "output"), {}); }

std::string in_capitals(std::string text) {
  std::ranges::transform(text, text.begin(), [](unsigned char c) { return static_cast<char>(std::toupper(c)); });
  return text;
}

TEST_CASE("a PyTorch table has its totals, devices and units in either letter case") {
  const std::string table = R"(Name  Self CPU %  Self CPU  CPU total  CPU time avg  CUDA time avg  CPU Mem  # of Calls
----  ----------  --------  ---------  ------------  -------------  -------  ----------
 add     100.00%   2.000ms    2.000ms       1.000ms        5.000us  4.00 Kb           2
----  ----------  --------  ---------  ------------  -------------  -------  ----------
Self CPU time total: 2.000ms
)";
  const Profile profile = loaded(GENERATE_COPY(std::string(table), in_capitals(table), lower_case(table)));
  CHECK(profile.roles.faults.empty());
  REQUIRE(profile.roles.views.size() == 2);
  CHECK(profile.roles.views[0].total.value().value.low > 0.0019);
  CHECK(profile.roles.views[0].total.value().value.high < 0.0021);
  CHECK(written(profile.roles.tables.at(0), 0, 6) == 4096);
}

TEST_CASE("times in capitals show where a table is") {
  const Profile profile = loaded("NAME   SELF  TOTAL\nWALK  120MS  170MS\nREST   50MS   50MS\n");
  CHECK(unit_of(profile.roles.tables.at(0), 1, 2) == Unit::ms);
  CHECK(loaded("Model: 5MS\n").document->text.lines.at(0).text == "Model: 5MS");
}

TEST_CASE("XProf's host operations are checked in either letter case") {
  const std::string table =
      "Host/device,Operation,#Occurrences,Total time (us),Avg. time (us),Total self-time (us)\n"
      "Host,IDLE,0,5,0,5\nHost,add,2,8,3,8\n";
  const std::string saved = GENERATE_COPY(std::string(table), in_capitals(table), lower_case(table));
  CHECK(contains(rules_of(check(saved)), "table.arithmetic"));
  CHECK_FALSE(contains(rules_of(check(table)), "check.partial"));
  CHECK(contains(rules_of(check(edited(table, "Host,add", "GPU,add"))), "check.partial?"));
}

TEST_CASE("TVM's Sum row is no call in either letter case") {
  const std::string table = R"(Name  Duration (us)  Percent  Count  Device
add            4.00    40.00      1    cpu0
----------
Sum            4.00    40.00      1
Total         10.00               1    cpu0
)";
  const std::string saved = GENERATE_COPY(std::string(table), in_capitals(table), lower_case(table));
  CHECK(loaded(saved).roles.views.at(0).rows.size() == 1);
}

TEST_CASE("quotes between bars are CSV's, unless the bars draw a table") {
  const auto first_name = [](const std::string& bytes) {
    return loaded(bytes).roles.tables.at(0).rows.front().cells.at(0).text;
  };
  CHECK(first_name("Name|Calls|Time\n\"operator|\"|1|2\n\"add\"|3|4\n") == "operator|");
  CHECK(first_name("Name|Calls|Time\n\"add\"|1|2\n    \n\"mul\"|3|4\n") == "add");
  CHECK(first_name("Name|Calls|Time\n---|---|---\n\"add\"|3|4\n") == "\"add\"");
  const Source named = memory_source("Shapes|Calls|Time\nf[1, 2], f[3]|1|2\nf[4, 5], f[6]|3|4\n", "report.csv");
  CHECK(load_profile(named, {}).roles.tables.at(0).columns.size() == 3);
}

TEST_CASE("each report that nsys prints as CSV is a table of its own") {
  const std::string reports = R"csv(Processing [run.sqlite] with [cuda_gpu_kern_sum.py]...

Time (%),Total Time (ns),Instances,Avg (ns),Name
75.0,9000,2,4500.0,"scale(int *, int)"
25.0,3000,1,3000.0,fill

Processing [run.sqlite] with [nvtx_sum.py]...

Time (%),Total Time (ns),Instances,Avg (ns),Style,Range
100.0,800,4,200.0,PushPop,step
)csv";
  const Profile profile = loaded(reports);
  CHECK(profile.document->faults.empty());
  CHECK(profile.roles.views.size() == 2);
  CHECK(profile.roles.tables.at(1).rows.front().line == 10);
  CHECK(profile.document->text.lines.at(1).tables_above == 1);
}

TEST_CASE("a blank line alone does not end a CSV table") {
  CHECK(loaded("Name,Calls,Time\nadd,1,2\n\nmul,3,4\n").roles.tables.at(0).rows.size() == 2);
  CHECK(loaded("Name,Calls,Time\nadd,1,2\nmul,3,\"a\n\nb\"\n").roles.tables.at(0).rows.size() == 2);
}

TEST_CASE("a bind_id is hexadecimal as a string, and counts only where a slice opens") {
  const auto flows = [](std::string_view from, std::string_view to, char phase = 'X') {
    const std::string post = span("post", "10", "1", fmt::format(R"("bind_id": {}, "flow_out": true)", from));
    const std::string run = fmt::format(
        R"({{"ph": "{}", "name": "run", "pid": 1, "tid": 2, "ts": 20, "dur": 1, "bind_id": {}, "flow_in": true}})",
        phase, to);
    return loaded(trace_of({post, run})).trace->span_flows.size();
  };
  CHECK(flows("31", R"("0x1F")") == 1);
  CHECK(flows(R"("1f")", R"("0x01f")") == 1);
  CHECK(flows("1099511627776", R"("0x10000000000")") == 1);
  CHECK(flows(R"("task")", R"("task")") == 1);
  CHECK(flows("10", R"("10")") == 0);
  CHECK(flows("null", "null") == 0);
  CHECK(flows("1", "1", 'B') == 1);
  CHECK(flows("1", "1", 'E') == 0);
  CHECK(flows("1", "1", 'i') == 0);
}

}  // namespace
}  // namespace tracegold::testing
