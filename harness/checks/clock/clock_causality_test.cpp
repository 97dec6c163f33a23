#include "testing/catch.hpp"
#include "testing/kineto.hpp"

namespace tracegold::testing {
namespace {

std::string with_kernel(const std::string& start, const std::string& duration) {
  return kineto_trace_of(
      {span("cudaLaunchKernel", "100", "20", R"("cat": "cuda_runtime", "args": {"correlation": 9})"),
       span("gemm", start, duration, R"("cat": "kernel", "tid": 7, "args": {"correlation": 9})"),
       span("cudaDeviceSynchronize", "150", "50", R"("cat": "cuda_runtime", "args": {"correlation": 10})")});
}

TEST_CASE("clock.causality fires on a kernel before its launch, but not on one before the launch returns") {
  CHECK(rules_of(check(with_kernel("90", "5"))) == "clock.causality");
  CHECK_HAS(messages_of(check(with_kernel("90", "5"))), "\"gemm\" starts 10 us before \"cudaLaunchKernel\" does.");
  CHECK(rules_of(check_by(Rule::clock_causality, with_kernel("105", "5"))).empty());
}

TEST_CASE("clock.causality fires on a kernel that outlasts a later synchronisation") {
  CHECK_HAS(messages_of(check(with_kernel("130", "75"))), "ends 5 us after \"cudaDeviceSynchronize\" returns");
  CHECK(rules_of(check_by(Rule::clock_causality, with_kernel("130", "70"))).empty());
}

TEST_CASE("clock.causality fires on a flow that runs backwards, but not on an unpaired one") {
  const auto ending = [](const std::string& id) {
    return trace_of(
        {R"({"ph": "s", "name": "f", "id": 1, "ts": 50})", R"({"ph": "f", "name": "f", "ts": 40, "id": )" + id + "}"});
  };
  CHECK(rules_of(check(ending("1"))) == "clock.causality");
  CHECK_HAS(messages_of(check(ending("1"))), "The flow \"f\" arrives 10 us before it sets out.");
  CHECK(rules_of(check(ending("2"))).empty());
  CHECK(rules_of(check_by(Rule::clock_causality, edited(ending("1"), "40", "60"))).empty());
}

TEST_CASE("clock.causality holds work only to the synchronisations of its device") {
  const std::string mark = on_device("cuda_sync", "Context Sync", 30, 5, correlation(2));
  const auto with = [](const std::string& sync) {
    return session_of(
        {call("cudaLaunchKernel", 10, 1), kernel(20, 500, 1), call("cudaDeviceSynchronize", 30, 2), sync});
  };
  CHECK(rules_of(check(with(mark))) == "clock.causality");
  CHECK(rules_of(check(with(edited(mark, R"("pid": 0)", R"("pid": 2)")))).empty());
}

TEST_CASE("clock.causality knows the launches of every back end, of XLA, and those with a begin and an end") {
  for (const char* category : {"privateuse1_runtime", "xpu_driver"})
    CHECK(rules_of(check(session_of({on_host(category, "launch", 50, 5, correlation(1)), kernel(20, 5, 1)}))) ==
          "clock.causality");
  CHECK(rules_of(check(trace_of({R"({"ph": "B", "name": "launch", "pid": 1, "tid": 1, "ts": 50})",
                                 R"({"ph": "E", "pid": 1, "tid": 1, "ts": 55, "args": {"correlation": 1}})",
                                 kernel(20, 5, 1)}))) == "clock.causality");
  const std::string id = R"("correlation_id": "5")";
  const auto xla_at = [&](int start) {
    return trace_of({R"({"ph": "M", "pid": 1, "name": "process_name", "args": {"name": "/host:CPU"}})",
                     R"({"ph": "M", "pid": 0, "name": "process_name", "args": {"name": "/device:GPU:0"}})",
                     on_host("", "cuLaunchKernel", 50, 5, id), on_device("", "fusion", start, 5, id)});
  };
  CHECK(rules_of(check(xla_at(20))) == "clock.causality");
  CHECK(rules_of(check_by(Rule::clock_causality, xla_at(60))).empty());
}

}  // namespace
}  // namespace tracegold::testing
