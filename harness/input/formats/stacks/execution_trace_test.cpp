#include "base/text/strings.hpp"
#include "testing/catch.hpp"
#include "testing/gpu.hpp"
#include "testing/kineto.hpp"

namespace tracegold::testing {
namespace {

std::string in_chakra_schema(const std::string& trace) {
  return edited(replace_all(trace, "\"parent\"", "\"ctrl_deps\""), "1.0.1", "1.1.1-chakra.0.0.4");
}

TEST_CASE("an execution trace counts the calls of an operator without those of its children") {
  CHECK(rules_of(check(kExecutionTrace, R"({"expect": [{"frame": "aten::ones", "calls": 1}]})")).empty());
  CHECK(rules_of(check(kExecutionTrace, R"({"expect": [{"frame": "aten::ones", "calls": 2}]})")) == "expect.count");
}

TEST_CASE("an execution trace is a tree of operators in every schema") {
  const std::string trace = GENERATE(as<std::string>{}, kExecutionTrace, in_chakra_schema(kExecutionTrace));
  CHECK(check(trace).empty());
  CHECK_HAS(golden_of(trace, kByShape), "    aten::empty");
  CHECK(has_error(diff(trace, edited(trace, ":3}", ":2}"), kByShape)));
  CHECK(rules_of(check(edited(trace, ":3}", ":9}"))) == "stack.reference");
  CHECK(rules_of(check(edited(trace, "\"id\":4", "\"id\":3"))).starts_with("stack.reference"));
  CHECK(rules_of(check(edited(trace, ":2}", ":4}"))) == "stack.cycle");
  CHECK(rules_of(check(edited(trace, "\"id\":3", "\"id\":5"))) == "trace.incomplete?");
  CHECK(rules_of(check(edited(trace, "19}", "14}"))) == "time.negative");
  CHECK(rules_of(check(R"({"schema": "1.0.1", "pid": 7, "start_ts": 15, "nodes": []})")) == "trace.empty");
}

TEST_CASE("an execution trace agrees with Kineto's on the threads that both see") {
  const std::string ones = on_host("cpu_op", "aten::ones", 10, 20);
  const std::string empty = on_host("cpu_op", "aten::empty", 12, 2);
  const auto against = [](const std::string& operators, const std::vector<std::string>& events) {
    return rules_of(check_together({operators, session_of(events)}));
  };
  CHECK(against(kExecutionTrace, {ones, empty}).empty());
  CHECK(against(kExecutionTrace, {ones}) == "agree.missing");
  CHECK(against(kExecutionTrace, {ones, empty, on_host("cpu_op", "aten::empty", 16, 2)}) == "agree.count");
  const std::string with_loader = edited(kExecutionTrace, "[\n", R"([
      {"name":"[pytorch|profiler|execution_graph|thread]","id":5,"parent":1}, {"name":"aten::stack","id":6,"parent":5},)");
  CHECK(against(with_loader, {ones, empty}).empty());
  CHECK(against(edited(with_loader, "aten::stack", "autograd::engine::evaluate_function: T"), {ones, empty}) ==
        "agree.missing");
}

}  // namespace
}  // namespace tracegold::testing
