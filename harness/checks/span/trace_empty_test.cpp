#include "testing/catch.hpp"
#include "testing/outputs.hpp"
#include "testing/pprof.hpp"

namespace tracegold::testing {
namespace {

TEST_CASE("trace.empty fires where there is only metadata and bookkeeping") {
  const std::string session = span("PyTorch Profiler (0)", "1", "9", R"("cat": "Trace")");
  CHECK(rules_of(check(trace_of({}))) == "trace.empty");
  CHECK(rules_of(check("[]")) == "trace.empty");
  CHECK(rules_of(check(kineto_trace_of({session}))) == "trace.empty");
  CHECK(rules_of(check_by(Rule::trace_empty, kineto_trace_of({session, span("aten::add", "2", "0")}))).empty());
}

TEST_CASE("trace.empty only warns of a profile of contention, since a program may have none") {
  const std::string cpu = pprof_of("");
  CHECK(rules_of(check(cpu)) == "trace.empty");
  CHECK(rules_of(check(edited(cpu, wire::field(6, "samples"), wire::field(6, "contentions")))) == "trace.empty?");
}

}  // namespace
}  // namespace tracegold::testing
