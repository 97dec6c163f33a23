#include <fmt/format.h>

#include "base/text/strings.hpp"
#include "testing/catch.hpp"
#include "testing/outputs.hpp"

namespace tracegold::testing {
namespace {

std::string split_of(int heavy, int light) { return fmt::format("main;heavy {}\nmain;light {}\n", heavy, light); }

Findings expecting(const std::string& stacks, std::string_view expectation, std::string_view roles = "{}") {
  return check(stacks, fmt::format(R"({{"golden": "none", "roles": {}, "expect": [{}]}})", roles, expectation));
}

std::string verdict(const std::string& stacks, std::string_view expectation, std::string_view roles = "{}") {
  return rules_of(expecting(stacks, expectation, roles));
}

constexpr std::string_view kHeavy = R"({"frame": "heavy", "share": "75%"})";
constexpr std::string_view kExact = R"({"counting": "exact"})";

const std::string kCallgrind =
    "# callgrind format\nevents: Ir\nfn=main\n1 5\ncfn=heavy\ncalls=3 1\n1 30\nfn=heavy\n1 30\n"
    "fn=start\n1 1\ncfn=main\ncalls=1 1\n1 35\ntotals: 36\n";

TEST_CASE("a share is judged within sampling error") {
  CHECK(verdict(split_of(114, 36), kHeavy).empty());
  CHECK(verdict(split_of(98, 65), kHeavy).empty());
  CHECK(verdict(split_of(38, 112), kHeavy) == "expect.share");
  CHECK(verdict(split_of(980, 650), kHeavy) == "expect.share");
  CHECK(verdict(split_of(36000, 14000), kHeavy).empty());
  CHECK(verdict(split_of(199, 1), R"({"frame": "heavy", "share": "100%"})").empty());
  CHECK(verdict(split_of(170, 30), R"({"frame": "heavy", "share": "100%"})") == "expect.share");
  CHECK(contains(messages_of(expecting(split_of(150, 50), R"({"frame": "haevy", "share": "75%"})")),
                 R"(Did you mean "heavy"?)"));
}

TEST_CASE("too few samples are an error that says how many are needed") {
  const Findings few = expecting(split_of(8, 2), kHeavy);
  REQUIRE(rules_of(few) == "case.samples");
  CHECK(few[0].expected == "100");
  CHECK(verdict(split_of(8, 2), R"({"frame": "other", "absent": true})") == "case.samples");
  CHECK(verdict(split_of(198, 2), R"({"frame": "light", "share": "1%"})") == "case.samples");

  constexpr std::string_view kNarrow = R"({"frame": "heavy", "share": "75%", "margin": "5%"})";
  const Findings narrow = expecting(split_of(150, 50), kNarrow);
  REQUIRE(rules_of(narrow) == "case.samples");
  const int quarter = std::stoi(narrow[0].expected.value()) / 4;
  CHECK(verdict(split_of(3 * quarter + 3, quarter + 1), kNarrow).empty());
  CHECK(verdict(split_of(3 * quarter - 3, quarter - 1), kNarrow) == "case.samples");
  CHECK(verdict(split_of(6900, 3100), kNarrow) == "expect.share");
}

TEST_CASE("weights that are times are not taken for samples") {
  CHECK(verdict(split_of(8'000'000, 3'000'000), kHeavy) == "case.samples");
  CHECK(verdict(split_of(690'001, 310'000), kHeavy).empty());
  CHECK(verdict(split_of(250'001, 750'000), kHeavy) == "expect.share");
  CHECK(verdict(split_of(1501, 499), kHeavy, R"({"weight_unit": "ms", "counting": "sampled"})") == "case.samples");
  CHECK(verdict(split_of(1501, 499), kHeavy, R"({"weight_unit": "ms", "period": "10ms"})").empty());
  CHECK(verdict(split_of(1501, 499), kHeavy, R"({"weight_unit": "ms", "period": "0.1s"})") == "case.samples");
}

TEST_CASE("a share can be of another function, a ratio or a rank") {
  const std::string stacks = split_of(150, 50) + "start;load 300\n";
  CHECK(verdict(stacks, kHeavy) == "expect.share");
  CHECK(verdict(stacks, R"({"frame": "heavy", "share": "75%", "of": "main"})").empty());
  CHECK(verdict(stacks, R"({"frame": "heavy", "share": "75%", "of": "mian"})") == "expect.share");
  CHECK(verdict(stacks, R"({"frame": "heavy|light|main", "regex": true, "share": "40%"})").empty());
  CHECK(verdict(stacks, R"({"frame": "heavy", "ratio": 3, "to": "light"})").empty());
  CHECK(verdict(stacks, R"({"frame": "light", "ratio": 3, "to": "heavy"})") == "expect.share");
  CHECK(verdict(stacks, R"({"frame": "heavy", "rank": 2})").empty());
  CHECK(verdict(stacks, R"({"frame": "light", "rank": 1})") == "expect.rank");
  CHECK(verdict(stacks, R"({"frame": "load", "rank": 3})") == "expect.rank");
  CHECK(verdict(split_of(99, 101), R"({"frame": "heavy", "rank": 1})") == "case.samples");
}

TEST_CASE("one stack without the caller is an error") {
  constexpr std::string_view kInside = R"({"frame": "heavy", "inside": "main"})";
  CHECK(verdict(split_of(150, 50) + "main;step;heavy;heavy 4\n", kInside).empty());
  CHECK(verdict(split_of(150, 50) + "heavy;main 1\n", kInside) == "expect.inside");
  CHECK(verdict(split_of(0, 200), kInside) == "expect.count");
  CHECK(verdict(split_of(150, 50), R"({"frame": "light", "absent": true})") == "expect.absent");
  CHECK(verdict(split_of(150, 50), R"({"frame": "ligh", "absent": true})").empty());
}

TEST_CASE("counted weights are judged exactly") {
  CHECK(verdict(split_of(3, 1), kHeavy, kExact).empty());
  CHECK(verdict(split_of(74, 26), kHeavy, kExact) == "expect.share");
  CHECK(verdict(split_of(3, 1), R"({"frame": "main", "weight": 4})", kExact).empty());
  CHECK(verdict(split_of(3, 2), R"({"frame": "main", "weight": 4})", kExact) == "expect.bounds");
  CHECK(verdict(split_of(3072, 1), R"({"frame": "heavy", "weight": "3KB"})",
                R"({"counting": "exact", "weight_unit": "B"})")
            .empty());
  CHECK(verdict(kCallgrind, R"({"frame": "heavy", "calls": 3, "inside": "start", "weight": 30})").empty());
  CHECK(verdict(kCallgrind, R"({"frame": "heavy", "calls": 2})") == "expect.count");
  CHECK(verdict(kCallgrind, R"({"frame": "main", "inside": "heavy"})") == "expect.inside");
}

TEST_CASE("without whole stacks, a share of another function is known only if that is the one way to it") {
  constexpr std::string_view kOfMain = R"({"frame": "heavy", "share": "86%", "of": "main"})";
  CHECK(verdict(kCallgrind, kOfMain).empty());
  const std::string also_from_start = edited(kCallgrind, "totals: 36", "cfn=heavy\ncalls=1 1\n1 0\ntotals: 36");
  CHECK(verdict(also_from_start, kOfMain) == "check.partial?");
}

TEST_CASE("a total shows a wrong period") {
  constexpr std::string_view kKnown = R"({"total": "samples", "weight": "2s"})";
  CHECK(verdict(split_of(140, 40), kKnown, R"({"period": "10ms"})").empty());
  CHECK(verdict(split_of(1500, 500), kKnown, R"({"period": "10ms"})") == "expect.bounds");
  CHECK(verdict(split_of(15, 5), kKnown, R"({"period": "10ms"})") == "expect.bounds");
  CHECK(verdict(split_of(150, 50), R"({"total": "samples", "min": 200, "max": 200})").empty());
  CHECK(verdict(split_of(150, 50), R"({"total": "samples", "max": 199})") == "expect.bounds");
}

TEST_CASE("samples may outnumber the run's periods only by chance") {
  const RunWindow run{{Time{}, kSecond * 2}, {Time{}, kSecond * 2}};
  const std::string settings =
      R"({"golden": "none", "off": {"stack.session": "not the subject"}, "roles": {"period": "10ms"},
                                   "expect": [{"total": "samples", "max": "run"}]})";
  CHECK(rules_of(check(split_of(165, 55), settings, run)).empty());
  CHECK(rules_of(check(split_of(300, 100), settings, run)) == "expect.bounds");
}

TEST_CASE("a frame expectation that cannot apply breaks the case") {
  CHECK(verdict(split_of(150, 50), R"({"total": "samples", "min": "1s"})") == "case.selector");
  CHECK(verdict(split_of(150, 50), R"({"frame": "heavy", "measure": "cpu"})") == "case.selector");
  CHECK(verdict(split_of(150, 50), R"({"frame": "heavy", "calls": 1})") == "case.selector");
  CHECK(verdict(trace_of({span("heavy", "1", "2")}), kHeavy) == "case.selector");
  for (const char* wrong : {R"({"frame": "f", "share": 75})", R"({"frame": "f", "ratio": 3})", R"({"total": "cpu"})",
                            R"({"frame": "f", "share": "50%", "margin": "50%"})"})
    CHECK(rules_of(stop_of([&] { expecting("", wrong); })) == "case.invalid");
}

}  // namespace
}  // namespace tracegold::testing
