#include <fmt/format.h>

#include "testing/catch.hpp"
#include "testing/outputs.hpp"

namespace tracegold::testing {
namespace {

const RunWindow kRun{{kSecond * 1'750'000'000, kSecond * 1'750'000'001}, {kSecond * 5000, kSecond * 5001}};

// The roles that the findings advise, as a user would copy them.
std::string advised(const Findings& findings) {
  const std::string messages = messages_of(findings);
  INFO(messages);
  const auto groups = Pattern(R"(give the output ("roles": \{.*?\}) in its case)").groups(messages);
  REQUIRE(groups.has_value());
  return std::string(groups->front());
}

TEST_CASE("advice on a table's roles ends the finding when it is pasted, whichever table it is about") {
  const std::string table = GENERATE(
      "Rank  Name  Time (us)\n----  ----  ---------\n   1  mm           50\n   2  IDLE         30\n",
      "Name  Calls  Total (us)  Avg (us)\n----  -----  ----------  --------\nmm        2          50        70\n"
      "add       2          30        15\n",
      "Name  min  max\n----  ---  ---\nmm     -7    9\nadd     2    3\n");
  const std::string before = GENERATE("", "File  Lines\n----  -----\na.py     12\nb.py      7\n\n");
  const std::string roles = advised(check(before + table));
  INFO(roles);
  CHECK(messages_of(check(before + table, "{" + roles + "}")).empty());
}

TEST_CASE("advice on the idle row works for a table in JSON") {
  const std::string report = R"({"files": [{"file": "a", "lines": 1}, {"file": "b", "lines": 2}],
      "ops": [{"rank": 1, "name": "mm", "time_us": 50}, {"rank": 2, "name": "IDLE", "time_us": 30}]})";
  CHECK(messages_of(check(report, "{" + advised(check(report)) + "}")).empty());
}

TEST_CASE("advice on a clock that is made up ends the finding when it is pasted") {
  const std::string trace = trace_of({span("a", "100", "10"), span("b", "200", "10")});
  const std::string roles = advised(check(trace, R"({"roles": {"clock": "system"}})", kRun));
  CHECK(messages_of(check(trace, "{" + roles + "}", kRun)).empty());
}

TEST_CASE("advice on the unit of a bound lets the bound be judged when it is pasted") {
  const bool is_table = GENERATE(true, false);
  const std::string output = is_table ? "Name,Cost\nmm,50\nadd,30\n" : "main;mm 50\nmain;add 30\n";
  const std::string selector = is_table ? R"("row": "mm", "column": "Cost")" : R"("frame": "mm")";
  for (const std::string unit : {"ms", "B"}) {
    const auto expect = [&](const std::string& most) {
      return fmt::format(R"("expect": [{{{}, "max": "{}{}"}}])", selector, most, unit);
    };
    const std::string roles = advised(check(output, "{" + expect("900") + "}"));
    INFO(roles);
    CHECK(messages_of(check(output, "{" + roles + ", " + expect("900") + "}")).empty());
    CHECK(rules_of(check(output, "{" + roles + ", " + expect("2") + "}")).starts_with("expect."));
  }
}

}  // namespace
}  // namespace tracegold::testing
