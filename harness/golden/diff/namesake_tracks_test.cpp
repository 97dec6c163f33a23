#include <fmt/format.h>

#include "golden/diff/shape_compare.hpp"
#include "testing/catch.hpp"
#include "testing/outputs.hpp"

namespace tracegold::testing {
namespace {

Findings changes_between(const std::string& expected, const std::string& actual) {
  const auto shape = [](const std::string& lines) { return read_shape("# tracegold shape 4\n" + lines, 10); };
  return compare_shapes(shape(expected), shape(actual));
}

std::string stream_of(int device, const std::vector<std::string>& kernels) {
  std::string lines = "track stream 7\n";
  for (const std::string& kernel : kernels) lines += fmt::format("  {}  device={}  stream=7\n", kernel, device);
  return lines;
}

TEST_CASE("a kernel that moves between streams of one name is one finding, which tells them apart") {
  const Findings findings = changes_between(stream_of(1, {"conv", "pool"}) + stream_of(0, {"gemm", "relu"}),
                                            stream_of(0, {"gemm"}) + stream_of(1, {"relu", "conv", "pool"}));
  REQUIRE(rules_of(findings) == "diff.moved");
  CHECK(findings[0].message ==
        "\"relu\" moved to another track: it was on track stream 7 (the one with device=0), and is now on track "
        "stream 7 (the one with device=1). Its \"device\" changed too: expected 0, got 1.");
}

TEST_CASE("a change that reorders tracks of one name is only that change") {
  const Findings findings = changes_between(stream_of(0, {"a", "x", "y"}) + stream_of(1, {"b", "z"}),
                                            stream_of(1, {"b", "z"}) + stream_of(0, {"x", "y"}));
  REQUIRE(rules_of(findings) == "diff.missing");
  CHECK_HAS(findings[0].message, "\"a\" was dropped");
}

TEST_CASE("threads without names are told apart by an event that stays") {
  const Findings findings =
      changes_between("track N\n  opt\ntrack N\n  step\n    load\n", "track N\n  load\n  opt\ntrack N\n  step\n");
  REQUIRE(rules_of(findings) == "diff.moved");
  CHECK(findings[0].message ==
        R"("load" moved to another track: it was in "step" on track N (the one with "step"), and is now on )"
        R"(track N (the one with "opt").)");
}

TEST_CASE("on one track, an event with other details is not the one that left") {
  CHECK(rules_of(changes_between("track N\n  p\n    add  n=1\n  q\n", "track N\n  p\n  q\n    add  n=2\n")) ==
        "diff.missing diff.extra");
}

}  // namespace
}  // namespace tracegold::testing
