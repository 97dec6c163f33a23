#include <fmt/format.h>

#include "base/text/strings.hpp"
#include "testing/catch.hpp"
#include "testing/outputs.hpp"
#include "testing/pprof.hpp"

namespace tracegold::testing {
namespace {

// Only what the outputs say of each other.
std::string agreement(const std::vector<std::string>& outputs, bool asked = true) {
  std::vector<Inspected> all;
  for (const std::string& bytes : outputs)
    all.push_back(inspect(fmt::format("output{}", all.size()), [&] { return memory_source(bytes, "output"); }, {}));
  return rules_of(inspect_together(all, std::vector<Thresholds>(all.size()), asked));
}

std::string in_case(const std::vector<std::string>& outputs) { return agreement(outputs, false); }

std::string folded(std::string_view heavy, std::string_view leaf) {
  return fmt::format("main;heavy {}\nmain;light;leaf {}\n", heavy, leaf);
}

const std::string kSwapped = pprof_of(pprof_sample({2, 1}, {1, 10'000'000}) + pprof_sample({3, 1}, {3, 30'000'000}));

const std::string kPerfFlat = R"(# Samples: 4  of event 'cpu-clock'
# Event count (approx.): 1000000
# Overhead  Command  Shared Object  Symbol
# ........  .......  .............  .........
    50.00%  a        w              [.] heavy
    25.00%  b        w              [.] heavy
    25.00%  a        w              [.] leaf
)";

const std::string kPerfChildren = R"(# Samples: 4  of event 'cpu-clock'
# Event count (approx.): 1000000
# Children      Self  Command  Shared Object  Symbol
# ........  ........  .......  .............  .........
   100.00%     0.00%  a        w              [.] main
    75.00%    75.00%  a        w              [.] heavy
    25.00%    25.00%  a        w              [.] leaf
)";

TEST_CASE("a call graph agrees with its table, in the measure that the table names") {
  CHECK(agreement({pprof_of(), kPprofTop}).empty());
  CHECK(agreement({kSwapped, kPprofTop}) == "agree.time");
  CHECK(agreement({pprof_of(), edited(kPprofTop, "heavy", "other")}) == "agree.missing");
  CHECK(agreement({pprof_of(), edited(kPprofTop, "  light", "  other")}) == "agree.missing");
  CHECK(agreement({pprof_of(), edited(kPprofTop, "of 40ms", "of 50ms")}) == "agree.total");
  CHECK(agreement({pprof_of(), replace_all(kPprofTop, "ms", "us")}) == "agree.time");
  const std::string counts = edited(kPprofTop, "Type: cpu", "Type: samples");
  CHECK(agreement({pprof_of(), replace_all(counts, "0ms", "")}).empty());
  CHECK(agreement({pprof_of(), replace_all(counts, "ms", "")}) == "agree.count");
  CHECK(agreement({pprof_of(), edited(kPprofTop, "Type: cpu", "Type: delay")}) == "agree.nothing?");
}

TEST_CASE("a table may be cut to its top rows, filtered, or by lines") {
  const std::string top = kPprofTop;
  CHECK(agreement({pprof_of(), top.substr(0, top.find("      10ms"))}).empty());
  CHECK(agreement({kSwapped, "Active filters:\n   hide=x\n" + top}) == "agree.nothing?");
  CHECK(agreement({pprof_of(), edited(edited(top, "heavy", "heavy w.go:5"), "  main", "  main w.go:9")}).empty());
}

TEST_CASE("a table may count inlined calls as part of their callers, but a call graph may not") {
  const std::string merged =
      edited(edited(kPprofTop, "leaf (inline)", "light"), "         0     0%   100%       10ms 25.00%  light\n", "");
  CHECK(agreement({pprof_of(), merged}).empty());
  CHECK(agreement({merged, pprof_of()}).empty());
  CHECK(in_case({pprof_of(), merged}).empty());
  CHECK(agreement({kSwapped, merged}) == "agree.time");
  CHECK(agreement({pprof_of(), edited(merged, "light", "other")}) == "agree.missing");
  CHECK_HAS(agreement({pprof_of(), edited(folded("3", "1"), ";leaf", "")}), "agree.missing");
}

TEST_CASE("two call graphs agree across formats, in samples or in any unit of time") {
  for (const std::string& stacks : {folded("3", "1"), folded("30", "10"), folded("30000001", "9999999")}) {
    CHECK(agreement({pprof_of(), stacks}).empty());
    CHECK_HAS(agreement({kSwapped, stacks}), "agree.");
  }
  CHECK_HAS(agreement({pprof_of(), folded("6", "2")}), "agree.");
  CHECK(agreement({pprof_of(), edited(folded("3", "1"), "light;", "")}) == "agree.missing");
  CHECK(agreement({pprof_of(), replace_all(folded("3", "1"), "main", "demo;main")}).empty());
  CHECK(agreement({pprof_of(), "a;b 3\n"}) == "agree.nothing?");
}

TEST_CASE("counts of samples agree with their times in speedscope's format") {
  const std::string speedscope = R"({"$schema": "https://www.speedscope.app/file-format-schema.json",
    "shared": {"frames": [{"name": "main"}, {"name": "heavy"}, {"name": "light"}, {"name": "leaf"}]},
    "profiles": [{"type": "sampled", "name": "", "unit": "seconds", "startValue": 0, "endValue": 0.04,
                  "samples": [[0, 1], [0, 1], [0, 1], [0, 2, 3]], "weights": [0.01, 0.01, 0.01, 0.01]}]})";
  const std::string merged = edited(edited(speedscope, "[0, 1], [0, 1], ", ""), "0.01, 0.01, 0.01,", "0.03,");
  for (const std::string& profile : {speedscope, merged}) {
    CHECK(agreement({folded("3", "1"), profile}).empty());
    CHECK(agreement({profile, folded("3", "1")}).empty());
    CHECK(agreement({profile, pprof_of(), kPprofTop}).empty());
    CHECK(agreement({folded("1", "3"), profile}) == "agree.time");
    CHECK(agreement({kSwapped, profile}) == "agree.time");
  }
  CHECK(agreement({folded("6", "2"), speedscope}) == "agree.time");
}

TEST_CASE("a viewer may shorten a C++ name, but no other") {
  const std::string mangled = edited(pprof_of(), wire::field(6, "leaf"), wire::field(6, "_Z4leafv"));
  CHECK(agreement({mangled, kPprofTop}).empty());
  CHECK(agreement({mangled, edited(kPprofTop, "heavy", "other")}) == "agree.missing");
}

TEST_CASE("perf's flat and children reports agree with each other and with stacks") {
  CHECK(agreement({kPerfFlat, kPerfChildren}).empty());
  CHECK(agreement({edited(edited(kPerfFlat, "50.00%", "40.00%"), "25.00%  a", "35.00%  a"), kPerfChildren}) ==
        "agree.time");
  CHECK(agreement({edited(kPerfFlat, "leaf", "root"), kPerfChildren}) == "agree.missing");
  CHECK(agreement({kPerfChildren, folded("3", "1")}).empty());
  CHECK(agreement({kPerfChildren, kCallgrind}) == "agree.nothing?");
  CHECK(agreement({kPerfChildren, folded("1", "3")}) == "agree.time");
}

TEST_CASE("in a case, only a profile and its one table are known to be of one recording") {
  CHECK(in_case({kSwapped, kPprofTop}) == "agree.time");
  CHECK(in_case({kSwapped, pprof_of(), kPprofTop}).empty());
  CHECK(in_case({folded("3", "1"), folded("1", "3")}).empty());
  CHECK(in_case({pprof_of(), folded("5", "3")}).empty());
  CHECK(in_case({pprof_of(), folded("1", "3")}) == "agree.count?");
  CHECK(in_case({edited(kPerfFlat, "leaf", "root"), kPerfChildren}) == "agree.missing?");
  CHECK(in_case({edited(kPerfFlat, "1000000", "2000000"), kPerfChildren}).empty());
  const std::string heap =
      edited(edited(edited(kSwapped, wire::field(6, "nanoseconds"), wire::field(6, "bytes")), "samples", "objects"),
             "cpu", "mem");
  CHECK(in_case({pprof_of(), heap, kPprofTop}).empty());
}

}  // namespace
}  // namespace tracegold::testing
