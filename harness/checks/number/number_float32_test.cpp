#include <random>

#include "testing/catch.hpp"
#include "testing/outputs.hpp"

namespace tracegold::testing {
namespace {

std::string trace_with(const std::function<std::int64_t(std::int64_t)>& timer,
                       std::int64_t longest_ns = 2'000'000'000) {
  std::mt19937_64 random(1);
  std::vector<std::string> events;
  for (std::int64_t i = 0; i < 30; ++i) {
    const auto took = static_cast<std::int64_t>(random() % static_cast<std::uint64_t>(longest_ns));
    events.push_back(span("step", spell_in(kNanosecond * (i * 2'500'000'003 + 1), Unit::us),
                          spell_in(kNanosecond * timer(took), Unit::us)));
  }
  return trace_of(events);
}

std::int64_t through_float(std::int64_t ns) { return static_cast<std::int64_t>(static_cast<float>(ns)); }

TEST_CASE("number.float32 fires on long times that went through a float") {
  CHECK(rules_of(check(trace_with(through_float))) == "number.float32");
  CHECK_HAS(messages_of(check(trace_with(through_float))), "32-bit float that holds ns");
}

TEST_CASE("number.float32 is quiet on exact, small, round and coarse times") {
  CHECK(rules_of(check(trace_with([](std::int64_t ns) { return ns; }))).empty());
  CHECK(rules_of(check_by(Rule::number_float32, trace_with(through_float, 16'000'000))).empty());
  CHECK(rules_of(check(trace_with([](std::int64_t ns) { return ns / 1'000'000 * 1'000'000; }))).empty());
  CHECK(rules_of(check(trace_with([](std::int64_t ns) { return ns / 1024 * 1024; }))).empty());
}

}  // namespace
}  // namespace tracegold::testing
