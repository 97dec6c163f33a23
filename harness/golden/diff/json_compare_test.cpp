#include <random>

#include "testing/catch.hpp"
#include "testing/outputs.hpp"

namespace tracegold::testing {
namespace {

const std::string kReport =
    R"({"total": 1500, "ops": [{"name": "add", "us": 694.911}, {"name": "mul", "us": 2}, {"name": "sub", "us": 3}]})";

TEST_CASE("key order, white space and the spelling of a number do not count") {
  CHECK(diff(kReport,
             "{\"ops\":[{\"us\":694.91099999999994,\"name\":\"add\"},\r\n{\"name\":\"mul\",\"us\":2.0},{\"name\":"
             "\"sub\",\"us\":3}],\"total\":1.50e3}")
            .empty());
}

TEST_CASE("a changed number has its path, both texts, the delta and the ulps") {
  const Findings findings =
      diff(trace_of({span("a", "1712195495505582.123", "1")}), trace_of({span("a", "1712195495505582.124", "1")}));
  REQUIRE(rules_of(findings) == "diff.value");
  CHECK(findings[0].place.path == "/traceEvents/0/ts");
  CHECK(findings[0].expected == "1712195495505582.123");
  CHECK(findings[0].actual == "1712195495505582.124");
  CHECK_HAS(findings[0].message, "delta +0.001, 0 ulps");
}

TEST_CASE("each kind of change is one difference") {
  const auto [from, to, rule] = GENERATE(table<std::string, std::string, std::string>({
      {"1500", "\"1500\"", "diff.type"},
      {R"("total": 1500, )", "", "diff.missing"},
      {R"("total")", R"("unit": "us", "total")", "diff.extra"},
      {R"({"name": "mul", "us": 2}, )", "", "diff.missing"},
      {R"([)", R"([{"name": "div", "us": 1}, )", "diff.extra"},
      {R"({"name": "mul", "us": 2}, {"name": "sub", "us": 3})", R"({"name": "sub", "us": 3}, {"name": "mul", "us": 2})",
       "diff.moved"},
  }));
  CHECK(rules_of(diff(kReport, edited(kReport, from, to))) == rule);
}

TEST_CASE("a mask takes the value and keeps the key") {
  const std::string masked = R"({"mask": ["/ops/*/us"]})";
  CHECK(diff(kReport, edited(kReport, "694.911", "7"), masked).empty());
  CHECK(rules_of(diff(kReport, edited(kReport, ", \"us\": 2", ""), masked)) == "diff.missing");
  CHECK(rules_of(diff(kReport, edited(kReport, "1500", "7"), masked)) == "diff.value");
  CHECK(diff(R"({"path": "/tmp/run-17/x"})", R"({"path": "/tmp/run-9/x"})", R"x({"mask_text": ["run-(\\d+)"]})x")
            .empty());
}

TEST_CASE("a tolerance applies at its path only") {
  const std::string tolerant = R"({"tolerance": {"us": {"relative": "1%"}}})";
  CHECK(diff(kReport, edited(kReport, "694.911", "700"), tolerant).empty());
  CHECK(rules_of(diff(kReport, edited(kReport, "694.911", "702"), tolerant)) == "diff.value");
  CHECK(rules_of(diff(kReport, edited(kReport, "1500", "1501"), tolerant)) == "diff.value");
}

TEST_CASE("records that are paired by key may come in any order") {
  const std::string shuffled =
      R"({"total": 1500, "ops": [{"name": "sub", "us": 3}, {"name": "add", "us": 694.911}, {"name": "mul", "us": 2}]})";
  CHECK(diff(kReport, shuffled, R"({"key": "name"})").empty());
  CHECK(rules_of(diff(kReport, edited(shuffled, "\"us\": 3", "\"us\": 4"), R"({"key": {"/ops": "name"}})")) ==
        "diff.value");
}

std::vector<std::string> events(size_t count, size_t first_start = 0) {
  std::vector<std::string> list;
  for (size_t i = 0; i < count; ++i)
    list.push_back(span("op" + std::to_string(i % 7), std::to_string(first_start + i * 10), "5"));
  return list;
}

TEST_CASE("events that are inserted or dropped anywhere are one difference each") {
  std::mt19937_64 random(GENERATE(range(1U, 6U)));
  std::vector<std::string> changed = events(3000);
  changed.insert(changed.begin() + static_cast<std::ptrdiff_t>(2000 + random() % 1000), span("op1", "3", "1"));
  changed.erase(changed.begin() + static_cast<std::ptrdiff_t>(random() % 1900));
  CHECK(rules_of(diff(trace_of(events(3000)), trace_of(changed))) == "diff.missing diff.extra");
}

TEST_CASE("two wholly different traces give a bounded report") {
  const Findings findings = diff(trace_of(events(3000)), trace_of(events(3000, 1)));
  CHECK(findings.size() == 21);
  CHECK(findings.back().rule == Rule::diff_more);
}

}  // namespace
}  // namespace tracegold::testing
