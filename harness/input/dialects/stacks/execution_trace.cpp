// PyTorch's execution trace, which counts the same operators as Kineto's trace and table of its run.
#include <algorithm>
#include <map>

#include "input/dialects/describe.hpp"

namespace tracegold::dialect::execution_trace {
namespace {

bool is_thread(const CallGraph& graph, const CallGraph::Node& node) {
  const std::string& name = graph.functions[node.function].name;
  return name.starts_with("[pytorch|profiler|") && name.ends_with("|thread]");
}

// The observer sees every thread. Kineto sees the one that started it, which is taken to be the busiest, and
// autograd's.
std::vector<bool> nodes_that_kineto_sees(const CallGraph& graph) {
  std::vector<NodeIndex> threads;
  std::map<NodeIndex, Weight> calls;
  std::set<NodeIndex> seen;
  for (const CallGraph::Node& node : graph.nodes) {
    const auto index = static_cast<NodeIndex>(threads.size());
    threads.push_back(node.parent == CallGraph::kNoParent || is_thread(graph, node) ? index : threads[node.parent]);
    calls[threads.back()] = calls[threads.back()] + graph.measures[0].self[index];
    if (graph.functions[node.function].name.starts_with("autograd::engine::")) seen.insert(threads.back());
  }
  if (!calls.empty()) seen.insert(std::ranges::max_element(calls, {}, &decltype(calls)::value_type::second)->first);
  std::vector<bool> visible;
  visible.reserve(threads.size());
  for (const NodeIndex thread : threads) visible.push_back(seen.contains(thread));
  return visible;
}

Account account_of(const CallGraph& graph, const std::vector<std::string>& names) {
  Account account{.subject = "PyTorch operators", .is_summary = true, .is_complete = true};
  const std::vector<bool> visible = nodes_that_kineto_sees(graph);
  for (NodeIndex index = 0; index < graph.nodes.size(); ++index) {
    const CallGraph::Node& node = graph.nodes[index];
    const std::string& name = names[node.function];
    const double calls = approximately(graph.measures[0].self[index]);
    if (name.empty() || calls == 0) continue;
    // The table leaves out some of the calls that an operator makes to itself, and the observer's own note.
    const bool is_repeat = node.parent != CallGraph::kNoParent && names[graph.nodes[node.parent].function] == name;
    const bool is_certain = visible[index] && !is_repeat && name != "## process_group:init ##";
    Account::Entry& entry = account.entries.try_emplace(name, Account::Entry{.place = {"", node.line}}).first->second;
    add_amount(entry.calls, Interval{is_certain ? calls : 0, calls});
    entry.required = entry.required || is_certain;
  }
  return account;
}

void describe(Profile& profile) {
  static const Pattern step(R"(^ProfilerStep(#\d+)$)");
  std::vector<std::string>& names = profile.roles.stacks.names;
  for (std::string& name : names) {
    if (name.starts_with("[pytorch|profiler|")) name.clear();
    step.replace(name, "*");
  }
  profile.roles.operations = account_of(profile.document->calls.value(), names);
  vary_keys(profile, kUnsteady, {"time", "start_ts", "finish_ts"});
}

}  // namespace

Dialect entry() {
  return {.name = "execution-trace",
          .recognise = [](const Profile& profile) { return certain_if(profile.document->format == "execution-trace"); },
          .describe = describe};
}

}  // namespace tracegold::dialect::execution_trace
