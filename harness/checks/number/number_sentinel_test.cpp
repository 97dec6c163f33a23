#include "testing/catch.hpp"
#include "testing/outputs.hpp"

namespace tracegold::testing {
namespace {

Findings check_cell(const std::string& header, const std::string& cell) {
  return check("Name," + header + "\nadd,5\nmul," + cell + "\n");
}

TEST_CASE("number.sentinel explains the constant") {
  const auto [header, cell, constant] = GENERATE(table<std::string, std::string, std::string>({
      {"Latency (us)", "1" + std::string(103, '0') + ".0000", "1e100 multiplied by 1e3"},
      {"Min (ms)", "9223372036854.775807", "2^63 (INT64_MAX) divided by 1e6"},
      {"Calls", "18446744073709551613", "about 2^64"},
      {"Min (ms)", "1.79769e+308", "DBL_MAX"},
      {"Max (ms)", "2.2250738585072014e-308", "DBL_MIN"},
      {"Calls", "4294967295", "UINT32_MAX"},
      {"Latency (us)", "1e16", "1e10 s, a placeholder"},
  }));
  CHECK(rules_of(check_cell(header, cell)) == "number.sentinel");
  CHECK_HAS(messages_of(check_cell(header, cell)), constant);
}

TEST_CASE("number.sentinel leaves large values that are no measurements alone") {
  const auto [header, cell] = GENERATE(table<std::string, std::string>({{"Id", "18446744073709551615"},
                                                                        {"Address", "9223372036854775807"},
                                                                        {"FLOP", "92233720368547758070"},
                                                                        {"Latency (us)", "N/A"},
                                                                        {"Calls", "-1"},
                                                                        {"Calls", "4294967294"},
                                                                        {"Total (s)", "86400000"}}));
  CHECK(rules_of(check_cell(header, cell)).empty());
}

TEST_CASE("number.sentinel fires on a wrapped duration in a trace, but not on an argument") {
  CHECK(rules_of(check(trace_of({span("a", "5", "18446744073709551.615")}))) == "number.sentinel");
  CHECK(rules_of(
            check_by(Rule::number_sentinel, trace_of({span("a", "5", "1", R"("args": {"end": 9223372036854775807})")})))
            .empty());
}

TEST_CASE("number.non-finite fires on a measurement, but not on the same word as text") {
  CHECK(rules_of(check_cell("Time (ms)", "-nan")) == "number.non-finite");
  CHECK(rules_of(check(trace_of({span("a", "5", "Infinity")}))) == "number.non-finite");
  CHECK(rules_of(check_cell("Fill value", "inf")).empty());
  CHECK(rules_of(check_by(Rule::number_sentinel, trace_of({span("nan", "5", "1", R"("args": {"fill": "-inf"})")})))
            .empty());
}

}  // namespace
}  // namespace tracegold::testing
