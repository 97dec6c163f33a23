#include <cmath>

#include "testing/catch.hpp"
#include "testing/outputs.hpp"

namespace tracegold::testing {
namespace {

std::string ranking(const std::string& second) {
  return "| Rank | Operation | Time (us) | Share (%) |\n|---|---|---|---|\n| 1 | matmul | 50 | 50.0 |\n| 2 | " +
         second + " | 30 | 30.0 |\n| 3 | relu | 20 | 20.0 |\n";
}

TEST_CASE("idle.row fires on IDLE in a ranking, but not on a name that contains the word") {
  CHECK(rules_of(check(ranking("IDLE"))) == "idle.row");
  CHECK_HAS(messages_of(check(ranking("IDLE"))), "It takes 30.0 % of the total");
  CHECK(rules_of(check_by(Rule::idle_row, ranking("wait_IDLE"))).empty());
}

TEST_CASE("the shares as they should be come from the times, whether or not the total has the idle row") {
  const auto with_shares = [](const std::vector<std::string>& shares) {
    return check("| Rank | Operation | Time (us) | Share (%) |\n|---|---|---|---|\n| 1 | a | 500 | " + shares[0] +
                 " |\n| 2 | IDLE | 400 | " + shares[1] + " |\n| 3 | b | 300 | " + shares[2] + " |\n| 4 | c | 200 | " +
                 shares[3] + " |\n");
  };
  const bool in_total = GENERATE(true, false);
  const Findings findings =
      in_total ? with_shares({"35.7", "28.6", "21.4", "14.3"}) : with_shares({"50.0", "40.0", "30.0", "20.0"});
  const auto idle = std::ranges::find(findings, Rule::idle_row, &Finding::rule);
  REQUIRE(idle != findings.end());
  CHECK_HAS(idle->message, in_total ? "It takes 28.6 % of the total" : "leaves it out already");
  std::vector<double> percent;
  for (const ShareChart::Bar& bar : std::get<ShareChart>(idle->picture).bars)
    percent.push_back(std::round(bar.right * 1e5) / 1e3);
  CHECK(percent == std::vector<double>{50, 0, 30, 20});
}

TEST_CASE("the shares as they should be are right in a list that is cut off") {
  const auto expect = [](const std::vector<std::string>& shares, const std::string& said,
                         const std::vector<double>& right) {
    const Findings findings = check("Rank,Name,Self time (us),Self time (%)\n1,a,500," + shares[0] + "\n2,IDLE,400," +
                                    shares[1] + "\n3,b,300," + shares[2] + "\n");
    const auto idle = std::ranges::find(findings, Rule::idle_row, &Finding::rule);
    REQUIRE(idle != findings.end());
    CHECK_HAS(idle->message, said);
    std::vector<double> percent;
    for (const ShareChart::Bar& bar : std::get<ShareChart>(idle->picture).bars)
      percent.push_back(std::round(bar.right * 1e5) / 1e3);
    CHECK(percent == right);
  };
  expect({"50", "40", "30"}, "leaves it out already", {50, 0, 30});
  expect({"25", "20", "15"}, "It takes 20.0 % of the total", {31.25, 0, 18.75});
  // Rounding up alone takes these to 101.
  expect({"42", "34", "25"}, "It takes 34.0 % of the total", {62.5, 0, 37.5});
}

TEST_CASE("idle.row is quiet on a view that is meant to have idle time") {
  CHECK(rules_of(check_by(Rule::time_negative, "Operations, with IDLE\n\n" + ranking("IDLE"))).empty());
  CHECK(rules_of(check_by(Rule::time_negative, ranking("IDLE"), R"({"roles": {"tables": [{"idle": "included"}]}})"))
            .empty());
}

TEST_CASE("idle.row fires on a declared pseudo-op") {
  CHECK(rules_of(check(ranking("<gap>"), R"({"roles": {"pseudo_ops": ["<gap>"]}})")) == "idle.row");
  CHECK(rules_of(check_by(Rule::idle_row, ranking("<gap>"))).empty());
}

}  // namespace
}  // namespace tracegold::testing
