#include "testing/catch.hpp"
#include "testing/kineto.hpp"

namespace tracegold::testing {
namespace {

std::string with_child(const std::string& duration, const std::string& more = "") {
  return trace_of({span("parent", "100", "50"), span("child", "120", duration, more)});
}

TEST_CASE("span.overlap fires on host spans that cross") {
  CHECK(rules_of(check(with_child("40"))) == "span.overlap");
  CHECK_HAS(messages_of(check(with_child("40"))),
            "\"child\" starts 30 us before \"parent\" ends, and outlasts it by 10 us.");
  CHECK(rules_of(check_by(Rule::span_overlap, with_child("30"))).empty());
  CHECK(rules_of(check_by(Rule::span_overlap, with_child("40", R"("tid": 2)"))).empty());
}

TEST_CASE("span.overlap only warns of one tick and of device work") {
  CHECK(rules_of(check(with_child("31"))) == "span.overlap?");
  CHECK(rules_of(check(with_child("40", R"("cat": "kernel")"))) == "span.overlap?");
}

TEST_CASE("span.overlap fires on a kernel that covers later ones, but not on a dependent launch or a graph") {
  const auto lasting = [](int duration, int step = 1) {
    return session_of({kernel(10, duration, 1), kernel(30, 10, 1 + step), kernel(50, 10, 1 + 2 * step)});
  };
  CHECK(rules_of(check(lasting(100))) == "span.overlap");
  CHECK_HAS(messages_of(check(lasting(100))), "covers 2 kernels");
  CHECK(rules_of(check(lasting(25))) == "span.overlap?");
  CHECK(rules_of(check(lasting(35))).empty());
  CHECK(rules_of(check(lasting(100, 0))).empty());
}

TEST_CASE("span.overlap warns of a runtime call that outlasts its operator") {
  const auto calling_at = [](int start) {
    return session_of({on_host("cpu_op", "aten::empty", 10, 10), call("cudaMalloc", start, 1)});
  };
  CHECK(rules_of(check(calling_at(18))) == "span.overlap?");
  CHECK(rules_of(check(calling_at(15))).empty());
  CHECK(rules_of(check(calling_at(20))).empty());
}

TEST_CASE("span.overlap takes a process for a device only where it is named as one") {
  const auto in_process = [](const std::string& name) {
    return trace_of({R"({"ph": "M", "pid": 1, "name": "process_name", "args": {"name": ")" + name + "\"}}",
                     span("a", "0", "10"), span("b", "5", "10")});
  };
  CHECK(rules_of(check(in_process("app --disable-gpu"))) == "span.overlap");
  CHECK(rules_of(check(in_process("GPU 0"))) == "span.overlap?");
}

}  // namespace
}  // namespace tracegold::testing
