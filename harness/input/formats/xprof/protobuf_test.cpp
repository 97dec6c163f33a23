#include <limits>

#include "testing/catch.hpp"
#include "testing/outputs.hpp"
#include "testing/protobuf.hpp"

namespace tracegold::testing {
namespace {

using namespace wire;

std::string xspace(std::int64_t duration_ps) {
  const std::string event = integer(1, 5) + integer(2, 1'500'001) + integer(3, duration_ps);
  const std::string line = integer(1, 7) + field(2, "python") + integer(3, 2000) + field(4, event);
  return field(1, field(2, "/host:CPU") + field(3, line) + field(4, integer(1, 5) + field(2, field(2, "nap"))));
}

TEST_CASE("an XPlane becomes trace events, to the picosecond") {
  CHECK(inspected(xspace(250)).inspection.dialect == "xplane");
  CHECK(rules_of(check(xspace(250))).empty());
  CHECK_HAS(golden_of(xspace(250)), R"({"name": "nap", "dur": 0.00025, "ph": "X", "pid": 1, "tid": 7, "ts": 3.500001)");
  CHECK(rules_of(check(xspace(-250))) == "time.negative");
}

TEST_CASE("a cut protobuf is located and never passes") {
  const std::string whole = xspace(250);
  for (size_t size = 1; size < whole.size(); ++size) {
    CHECK(has_error(inspect("x.pb", [&] { return memory_source(whole.substr(0, size), "x.pb"); }, {}).findings));
  }
  CHECK_HAS(messages_of(check(whole.substr(0, 30))), "byte 0:0 The protobuf ends early");
}

TEST_CASE("binary op statistics may have IDLE in their first table only") {
  const auto record = [](const std::string& name, double time_us, double share, double running) {
    return field(1, field(2, "Host") + field(3, name) + field(4, name) + integer(5, 1) + real(6, time_us) +
                        real(7, time_us) + real(8, time_us) + real(9, time_us) + real(12, share) + real(13, running));
  };
  const std::string with_idle = record("IDLE", 75, 0.75, 0.75) + record("MatMul", 25, 0.25, 1);
  CHECK(rules_of(check(field(4, with_idle) + field(5, record("MatMul", 25, 1, 1)))).empty());
  CHECK(rules_of(check(field(4, with_idle) + field(5, with_idle))) == "idle.row");
  CHECK(rules_of(check(field(4, with_idle) + field(5, record("MatMul", 25, 0.25, 0.25)))) == "idle.denominator");
}

TEST_CASE("a binary overview page with DBL_MIN for a maximum has a sentinel") {
  const auto page = [](double maximum) {
    return field(2, field(2, real(4, maximum))) + field(3, integer(1, 1)) + field(4, integer(1, 1));
  };
  CHECK_HAS(messages_of(check(page(std::numeric_limits<double>::min()))), "That is DBL_MIN");
  CHECK(rules_of(check(page(0))).empty());
}

}  // namespace
}  // namespace tracegold::testing
