#include "base/text/strings.hpp"
#include "checks/rule.hpp"
#include "input/builders/call_graph_builder.hpp"
#include "input/dialects/load.hpp"
#include "testing/catch.hpp"
#include "testing/stacks.hpp"

namespace tracegold::testing {
namespace {

const RunWindow kOneSecond{{kSecond * 1'750'000'000, kSecond * 1'750'000'001}, {kSecond * 5000, kSecond * 5001}};

struct Stack {
  std::string frames;
  std::int64_t weight;
  std::uint64_t samples = 0;
};

CallGraph graph_with(const std::vector<Stack>& stacks, MeasureKind kind = {.counting = Counting::exact},
                     const std::string& measure = "cpu") {
  CallGraphBuilder builder({});
  builder.add_measure(measure, kind);
  for (const Stack& stack : stacks) {
    NodeIndex node = CallGraph::kNoParent;
    for (const std::string_view frame : split(stack.frames, ';'))
      node = builder.node_for(node, builder.function_for(frame));
    builder.add_weight(node, 0, stack.weight, [] { return Place{}; });
    builder.graph().nodes[node].samples += stack.samples;
    builder.graph().counts_samples = stack.samples > 0;
  }
  return builder.finish();
}

Profile profile_of(CallGraph graph) {
  return describe_document(std::make_shared<const Document>(Document{.calls = std::move(graph)}), {});
}

std::string verdict_on(CallGraph graph, const std::optional<RunWindow>& run = std::nullopt) {
  return rules_of(apply_rules(profile_of(std::move(graph)), {.run = run}).findings);
}

CallGraph::Call call(NodeIndex caller, NodeIndex callee, std::int64_t cost) {
  return {caller, callee, 1, {whole_weight(cost)}};
}

// 0.4 s of CPU time.
CallGraph sampled(std::int64_t period_ms = 10, const std::string& measure = "cpu") {
  return graph_with({{"main;heavy", 300, 30}, {"main;light", 100, 10}},
                    {Unit::ms, Counting::sampled, whole_weight(period_ms)}, measure);
}

TEST_CASE("a function's totals count recursion once, and take over the frames that are left out") {
  Profile profile =
      profile_of(graph_with({{"t;f:1;f:2", 4, 1}, {"t;f:1;g;f:1", 2, 1}, {"t;g;skip", 1, 1}, {"t", 8, 1}}));
  profile.roles.stacks.names = {"", "f", "f", "g", ""};
  CHECK(weights_of(profile) == "f 6/6 g 1/3");
  CHECK(totals_of(profile, 0).total == whole_weight(15));
  CHECK(totals_of(profile, 0).samples == 4);
  CHECK(totals_of(profile, 0).functions.at("f").samples == 2);

  CallGraph flat = graph_with({{"main", 1}, {"fib", 9}});
  flat.calls = {call(0, 1, 9), call(1, 1, 30)};
  CHECK(weights_of(profile_of(flat)) == "fib 9/9 main 1/10");
}

TEST_CASE("stack.total holds a total to its printed digits") {
  const auto with_total = [](const std::string& total, Unit unit = Unit::none) {
    CallGraph graph = graph_with({{"a", 1000}, {"b", 234}}, {unit});
    graph.measures[0].total = {total, {}};
    return verdict_on(graph);
  };
  CHECK(with_total("1234").empty());
  CHECK(with_total("1235") == "stack.total");
  CHECK(with_total("1.23e3", Unit::ms).empty());
  CHECK(with_total("1.24e3", Unit::ms) == "stack.total");
  CHECK(with_total("18446744073709551615") == "number.sentinel");
  CHECK(with_total("nan") == "number.non-finite");
}

TEST_CASE("stack.inclusive sets calls against their callee, and leaves recursion alone") {
  const auto with_calls = [](std::vector<CallGraph::Call> calls) {
    CallGraph graph = graph_with({{"main", 10}, {"work", 20}, {"leaf", 30}, {"filtered", 0}});
    graph.calls = std::move(calls);
    return verdict_on(graph);
  };
  CHECK(with_calls({call(0, 1, 50), call(1, 2, 30)}).empty());
  CHECK(with_calls({call(0, 1, 51), call(1, 2, 30)}) == "stack.inclusive");
  CHECK(with_calls({call(0, 2, 30), call(2, 2, 500)}).empty());
  CHECK(with_calls({call(0, 1, 50), call(1, 2, 400), call(2, 1, 300)}).empty());
  CHECK(with_calls({call(0, 3, 60)}).empty());
  CHECK(with_calls({call(0, 3, 61)}) == "stack.inclusive");
}

TEST_CASE("stack.session bounds the weights by the threads, or else CPU time by the cores") {
  const auto lasting = [](CallGraph graph, Time duration, size_t threads) {
    graph.duration = duration;
    graph.threads.resize(threads);
    return verdict_on(graph);
  };
  CHECK(lasting(sampled(), kMillisecond * 200, 2).empty());
  CHECK(lasting(sampled(), kMillisecond * 200, 1) == "stack.session");
  const auto busy = [](std::int64_t seconds, const std::string& measure = "cpu") {
    return graph_with({{"f", seconds}}, {Unit::s}, measure);
  };
  CHECK(lasting(busy(64), kSecond, 0).empty());
  CHECK(lasting(busy(500), kSecond, 0) == "stack.session?");
  CHECK(lasting(busy(5000), kSecond, 0) == "stack.session");
  CHECK(lasting(busy(5000, "delay"), kSecond, 0).empty());
  CHECK(verdict_on(busy(5000)).empty());
  CHECK(verdict_on(busy(5000), kOneSecond) == "stack.session");
  RunWindow elsewhere = kOneSecond;
  elsewhere.cores = 5000;
  CHECK(verdict_on(busy(5000), elsewhere).empty());
}

TEST_CASE("stack.session sets the period against the weights") {
  CHECK(verdict_on(sampled()).empty());
  CHECK(verdict_on(sampled(20)) == "stack.session");
  const MeasureKind kind{Unit::us, Counting::sampled, whole_weight(5000)};
  CHECK(verdict_on(graph_with({{"a", 5300, 1}, {"b", 14000, 2}}, kind)).empty());
  CHECK(verdict_on(graph_with({{"a", 10600, 2}, {"b", 10600, 2}}, kind)).empty());
  CHECK(verdict_on(graph_with({{"a", 5, 1}, {"b", 14, 2}}, kind)) == "stack.session?");
}

TEST_CASE("a call graph's session lies in its run, unless the case says that it was recorded earlier") {
  CallGraph graph = sampled();
  graph.duration = kSecond;
  graph.wall_start = kOneSecond.system.begin;
  CHECK(verdict_on(graph, kOneSecond).empty());
  graph.duration = kSecond * 2;
  CHECK(verdict_on(graph, kOneSecond) == "stack.session");
  graph.wall_start = kOneSecond.steady.begin;
  CHECK(verdict_on(graph, kOneSecond) == "clock.mixed stack.session");
  const auto document = std::make_shared<const Document>(Document{.calls = graph});
  CHECK(apply_rules(describe_document(document, {.clock = Clock::unknown}), {.run = kOneSecond}).findings.empty());
}

TEST_CASE("only a difference may have weights below zero") {
  CHECK(verdict_on(graph_with({{"a", -5}}, {Unit::byte})) == "time.negative");
  CHECK(verdict_on(graph_with({{"a", -5}}, {.unit = Unit::byte, .may_be_signed = true})).empty());
}

}  // namespace
}  // namespace tracegold::testing
