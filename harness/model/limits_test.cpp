#include "model/limits.hpp"
#include "base/text/strings.hpp"
#include "testing/catch.hpp"
#include "testing/outputs.hpp"

namespace tracegold::testing {
namespace {

Findings check_within(const std::string& bytes, const std::string& assignment) {
  Limits limits;
  set_limit(limits, assignment);
  return inspect("output", [&] { return memory_source(bytes, "output", limits); }, {}).findings;
}

TEST_CASE("input past a limit is refused with the way to raise it, and passes once that is done") {
  struct Trial {
    std::string bytes, tight, wide;
  };
  const std::string events = trace_of({span("a", "1", "1"), span("b", "3", "1"), span("c", "5", "1")});
  const auto trial = GENERATE_COPY(values<Trial>({
      {std::string(50, '[') + std::string(50, ']'), "depth=49", "depth=50"},
      {R"({"id": 0.)" + std::string(98, '1') + "}", "number-length=99", "number-length=100"},
      {R"({"id": 1e-301})", "exponent=300", "exponent=301"},
      {gzipped(events + std::string(1 << 20, ' ')), "trace-bytes=1M", "trace-bytes=2M"},
      {events, "events=2", "events=3"},
      {gzipped(std::string(1 << 20, 'x')), "document-bytes=512K", "document-bytes=2M"},
  }));
  const Findings refused = check_within(trial.bytes, trial.tight);
  CHECK(rules_of(refused) == "input.limit");
  CHECK_HAS(messages_of(refused), "--limit " + std::string(split(trial.tight, '=').front()));
  CHECK(rules_of(check_within(trial.bytes, trial.wide)).empty());
}

TEST_CASE("a limit that does not exist is a usage error") {
  Limits limits;
  CHECK_HAS(messages_of(stop_of([&] { set_limit(limits, "dept=5"); })), "Did you mean \"depth\"?");
  CHECK(rules_of(stop_of([&] { set_limit(limits, "depth=-1"); })) == "usage.invalid");
}

}  // namespace
}  // namespace tracegold::testing
