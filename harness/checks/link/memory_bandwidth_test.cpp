#include "testing/catch.hpp"
#include "testing/kineto.hpp"

namespace tracegold::testing {
namespace {

std::string copy_of(int bytes, int duration, std::string_view bandwidth) {
  return session_of({on_device("gpu_memcpy", "Memcpy HtoD", 10, duration,
                               fmt::format(R"j("bytes": {}, "memory bandwidth (GB/s)": {})j", bytes, bandwidth))});
}

TEST_CASE("memory.bandwidth allows for rounding and no more") {
  CHECK(check_by(Rule::memory_bandwidth, copy_of(640, 1, "0.465116279")).empty());
  CHECK(check_by(Rule::memory_bandwidth, copy_of(4'040'000, 800, "5.0")).empty());
  CHECK(rules_of(check(copy_of(4'040'000, 800, "4.703179"))) == "memory.bandwidth");  // in GiB/s
  CHECK(rules_of(check(copy_of(640, 2, "301.204819"))) == "memory.bandwidth");
  CHECK(check(copy_of(640, 0, "\"N/A\"")).empty());
}

TEST_CASE("kernels of one stream may overlap by less than a microsecond") {
  const auto after = [](std::string_view category, std::string_view start) {
    const std::string_view gpu = R"("cat": "kernel")";
    return rules_of(check(kineto_trace_of(
        {span("a", "10.001", "20.003", gpu), span("b", start, "30.007", fmt::format(R"("cat": "{}")", category))})));
  };
  CHECK(after("kernel", "29.941").empty());
  CHECK(after("gpu_memset", "29.005").empty());
  CHECK(after("kernel", "29.003") == "span.overlap?");
}

}  // namespace
}  // namespace tracegold::testing
