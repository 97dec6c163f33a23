#include "base/text/strings.hpp"
#include "testing/catch.hpp"
#include "testing/outputs.hpp"
#include "testing/pprof.hpp"

namespace tracegold::testing {
namespace {

const std::string kHeader = "      flat  flat%   sum%        cum   cum%\n";

TEST_CASE("pprof-top: a table is read as people save it") {
  const std::string top = kPprofTop;
  for (const std::string& bytes : {top, "\xEF\xBB\xBF" + replace_all(top, "\n", "\r\n"),
                                   replace_all(top, "\n", " \n\n"), "(pprof) top\n" + top + "(pprof) \n"}) {
    CHECK(check_by(Rule::table_arithmetic, bytes).empty());
    CHECK(rules_of(check(edited(bytes, "30ms 75.00%  heavy", "20ms 50.00%  heavy"))) == "table.arithmetic");
  }
}

TEST_CASE("pprof-top: each figure is held to its two decimals") {
  const auto [from, to, rules] = GENERATE(table<std::string, std::string, std::string>({
      {"10ms 25.00%  light", "10.10ms 25.00%  light", "table.arithmetic"},
      {"10ms 25.00%  light", "0 25.00%  light", "table.arithmetic"},
      {"0     0%   100%       10ms", "0   0.3%   100%       10ms", "table.arithmetic table.arithmetic"},
      {"75.00% 75.00%", "75.00% 74.00%", "table.arithmetic"},
      {"40ms   100%", "39.90ms   100%", "table.arithmetic"},
      {"40ms   100%", "39.99ms   100%", ""},
      {"samples = 40ms", "samples = 45ms", "table.arithmetic"},
      {"for 40ms", "for 30ms", "table.arithmetic"},
      {"40ms, 100%", "40ms, 90.00%", "table.arithmetic"},
  }));
  INFO(from << " -> " << to);
  CHECK(rules_of(check(edited(kPprofTop, from, to))) == rules);
}

TEST_CASE("pprof-top: bytes and objects are judged as time is") {
  for (const std::string unit : {"", "B", "kB", "GB", "TB", "hrs"}) {
    const std::string top = replace_all(kPprofTop, "ms", unit);
    INFO(unit);
    CHECK(check_by(Rule::table_arithmetic, top).empty());
    CHECK(rules_of(check(edited(top, "30" + unit + " 75.00%  heavy", "20" + unit + " 50.00%  heavy"))) ==
          "table.arithmetic");
  }
}

TEST_CASE("pprof-top: a difference has negative weights, and another table has none") {
  const std::string difference = "Showing nodes accounting for -20ms, 50.00% of 40ms total\n" + kHeader +
                                 "-30ms 75.00% 75.00% -30ms 75.00%  heavy\n10ms 25.00% 50.00% 0 0%  light\n";
  CHECK(check_by(Rule::table_arithmetic, difference).empty());
  CHECK_HAS(rules_of(check(edited(kPprofTop, "      10ms 25.00%   100%", "     -10ms 25.00%   100%"))),
            "time.negative");
}

TEST_CASE("pprof-top: the shape has the names, and not the weights or the date") {
  const std::string top = std::string("Time: Dec 26, 2026 at 6:50am (UTC)\n") + kPprofTop;
  CHECK(diff(top, edited(replace_all(top, "ms", "s"), "Dec 26", "Jan 3"), kByShape).empty());
  CHECK_HAS(rules_of(diff(top, edited(top, "heavy", "other"), kByShape)), "diff.");
}

}  // namespace
}  // namespace tracegold::testing
