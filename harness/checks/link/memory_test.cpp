#include "testing/catch.hpp"
#include "testing/kineto.hpp"

namespace tracegold::testing {
namespace {

std::string after_two(const std::string& record) {
  return session_of({allocation(10, 100, 8, 8), allocation(20, 200, 16, 24), record});
}

TEST_CASE("memory.total follows the running total") {
  CHECK(rules_of(check_by(Rule::memory_total, after_two(allocation(30, 100, -8, 16)))).empty());
  const Findings findings = check(after_two(allocation(30, 100, -8, 20)));
  CHECK(rules_of(findings) == "memory.total");
  CHECK_HAS(messages_of(findings), "-8 bytes make 16, but the total is 20.");
}

TEST_CASE("memory.total keeps pools apart, and only warns of a device's") {
  const auto on_gpu = [](const std::string& record) {
    return edited(record, R"("Device Type": 0)", R"("Device Type": 1)");
  };
  CHECK(rules_of(check(after_two(on_gpu(allocation(30, 100, 512, 512))))).empty());
  CHECK(rules_of(check(session_of({on_gpu(allocation(10, 100, 8, 8)), on_gpu(allocation(20, 200, 8, 99))}))) ==
        "memory.total?");
}

TEST_CASE("memory.total allows for two threads that record out of order") {
  const auto with_totals = [](int first, int second) {
    return session_of({allocation(10, 100, 8, 8), edited(allocation(20, 200, 16, first), R"("tid": 1)", R"("tid": 2)"),
                       allocation(21, 300, 32, second)});
  };
  CHECK(rules_of(check(with_totals(56, 40))).empty());
  CHECK(rules_of(check(with_totals(57, 40))) == "memory.total?");
}

TEST_CASE("memory rules leave a mapped file out of the total") {
  const std::string mapping = edited(allocation(20, 900, 64, 0), R"("Total Reserved": 0)", R"("Total Reserved": 64)");
  CHECK(rules_of(check(session_of(
                     {allocation(10, 100, 8, 8), mapping, allocation(30, 900, -64, 0), allocation(40, 200, 8, 16)})))
            .empty());
}

TEST_CASE("memory.free matches a free to its allocation") {
  CHECK(rules_of(check(after_two(allocation(30, 100, -4, 20)))) == "memory.free");
  CHECK_HAS(messages_of(check(after_two(allocation(30, 100, -4, 20)))),
            "4 bytes are freed at 100, where 8 were allocated.");
  CHECK_HAS(messages_of(check(after_two(allocation(30, 300, -8, 16)))), "never allocated");
  CHECK_HAS(messages_of(check(session_of({allocation(10, 100, -8, 80), allocation(20, 100, -8, 72)}))), "free already");
  CHECK(rules_of(check_by(Rule::memory_free, session_of({allocation(10, 100, 8, 88), allocation(20, 300, -8, 80)})))
            .empty());
}

}  // namespace
}  // namespace tracegold::testing
