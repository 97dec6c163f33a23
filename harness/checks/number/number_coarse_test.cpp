#include <fmt/format.h>

#include "testing/catch.hpp"
#include "testing/outputs.hpp"

namespace tracegold::testing {
namespace {

// Twelve spans whose times are cut to multiples of `step` nanoseconds.
std::string on_grid(std::int64_t step, const std::string& category = "") {
  const auto in_microseconds = [](std::int64_t time) { return fmt::format("{}.{:03}", time / 1000, time % 1000); };
  std::vector<std::string> events;
  for (std::int64_t i = 1; i <= 12; ++i) {
    const std::int64_t time = i * 1'700'003 + i * i * 1013;
    const std::int64_t start = time / step * step;
    events.push_back(span("load", in_microseconds(start), in_microseconds((time + 400'007) / step * step - start),
                          R"("cat": ")" + category + '"'));
  }
  return category.empty() ? trace_of(events) : kineto_trace_of(events);
}

TEST_CASE("number.coarse warns of a double's grid and of a millisecond timer") {
  CHECK(rules_of(check(on_grid(256))) == "number.coarse?");
  CHECK_HAS(messages_of(check(on_grid(256))), "a double that holds nanoseconds since 1970");
  CHECK_HAS(messages_of(check(on_grid(1'000'000))), "All 12 spans start and end on a grid of 1 ms");
}

TEST_CASE("a double's grid is an error on PyTorch's host, and a warning on a device") {
  CHECK(rules_of(check(on_grid(256, "cpu_op"))) == "number.coarse");
  CHECK(rules_of(check(on_grid(256, "kernel"))) == "number.coarse?");
  CHECK(rules_of(check(on_grid(128, "cpu_op"))).empty());
}

TEST_CASE("number.coarse is quiet on microseconds, a GPU's timer and a few round times") {
  for (const std::int64_t step : {1, 32, 1000, 1024})
    CHECK(rules_of(check_by(Rule::number_coarse, on_grid(step))).empty());
  CHECK(rules_of(check(trace_of({span("a", "1000", "0"), span("a", "2000", "1000"), span("a", "5000", "2000")})))
            .empty());
}

}  // namespace
}  // namespace tracegold::testing
