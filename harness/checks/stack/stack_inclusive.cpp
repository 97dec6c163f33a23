// stack.inclusive: the calls to a function cost more than it and all that it calls, or than the whole program.
//
// Only a graph that lists its calls can say so. With whole stacks, inclusive weights are sums that hold by themselves.
#include <fmt/format.h>

#include "base/text/quoting.hpp"
#include "checks/rule.hpp"
#include "checks/stack/stack_weights.hpp"
#include "model/stacks/call_graph_notes.hpp"
#include "model/stacks/frames.hpp"

namespace tracegold {
namespace {

// A timed call also pays for the profiler's entry and exit, which its callee's own time may leave out.
constexpr double kTimingSlack = 0.01;

// Takes away each node that no remaining call leads to, until there is none.
void peel(const CallGraph& graph, NodeIndex CallGraph::Call::*from, NodeIndex CallGraph::Call::*to,
          std::vector<bool>& remains) {
  std::vector<std::vector<NodeIndex>> next(graph.nodes.size());
  std::vector<size_t> arriving(graph.nodes.size());
  for (const CallGraph::Call& call : graph.calls) {
    if (call.caller == call.callee) continue;
    next[call.*from].push_back(call.*to);
    ++arriving[call.*to];
  }
  std::vector<NodeIndex> unreached;
  for (NodeIndex node = 0; node < arriving.size(); ++node) {
    if (arriving[node] == 0) unreached.push_back(node);
  }
  while (!unreached.empty()) {
    const NodeIndex node = unreached.back();
    unreached.pop_back();
    remains[node] = false;
    for (const NodeIndex other : next[node]) {
      if (--arriving[other] == 0) unreached.push_back(other);
    }
  }
}

// On a cycle of calls or between two. Profilers differ in how often they count the cost of such a call.
std::vector<bool> find_recursive(const CallGraph& graph) {
  std::vector<bool> recursive(graph.nodes.size(), true);
  peel(graph, &CallGraph::Call::caller, &CallGraph::Call::callee, recursive);
  peel(graph, &CallGraph::Call::callee, &CallGraph::Call::caller, recursive);
  return recursive;
}

struct Balance {
  Weight called_for;  // what its callers say that it costs
  Weight calls;
  size_t terms = 1;  // each of which may be rounded
  std::uint32_t line = 0;
};

std::vector<Balance> balances_of(const CallGraph& graph, size_t measure) {
  std::vector<Balance> balances(graph.nodes.size());
  for (const CallGraph::Call& call : graph.calls) {
    if (call.caller == call.callee) continue;
    Balance& callee = balances[call.callee];
    callee.called_for += call.inclusive[measure];
    if (callee.line == 0) callee.line = call.line;
    ++callee.terms;
    balances[call.caller].calls += call.inclusive[measure];
    ++balances[call.caller].terms;
  }
  return balances;
}

}  // namespace

void check_stack_inclusive(const Profile& profile, const RuleContext& context, Verdict& verdict) {
  if (!profile.document->calls || profile.document->calls->calls.empty() || !profile.roles.stacks.complete) return;
  const CallGraph& graph = *profile.document->calls;
  const std::vector<bool> recursive = find_recursive(graph);
  Instances excessive;
  for (size_t i = 0; i < graph.measures.size(); ++i) {
    const CallGraph::Measure& measure = graph.measures[i];
    const MeasureKind& kind = profile.roles.stacks.measures[i];
    if (kind.may_be_signed || !measure.oddities.empty()) continue;
    const Weight total = total_weight(graph, i);
    const std::vector<Balance> balances = balances_of(graph, i);
    // Valgrind's cache simulator counts the last instructions before the exit in calls and the summary only.
    const Weight unlisted = unlisted_weight(graph, i);
    const bool exact = kind.counting == Counting::exact;
    for (NodeIndex node = 0; node < balances.size(); ++node) {
      const Balance& balance = balances[node];
      if (recursive[node] || balance.called_for == Weight{}) continue;
      count_looked_at(verdict, Rule::stack_inclusive, 1);
      const Weight own = measure.self[node] + balance.calls;
      // A function that was filtered out of the file is still called.
      const bool is_listed = own > Weight{};
      const Weight most = is_listed ? own : total;
      const double slack = approximately(most) * (context.thresholds.arithmetic_slack + (exact ? 0 : kTimingSlack)) +
                           (exact ? 0 : static_cast<double>(balance.terms));
      if (approximately(balance.called_for - most - unlisted) <= slack) continue;
      excessive.add([&] {
        return Example{
            {"", balance.line},
            fmt::format("The calls to {} cost {} of {}, but {} only {}.",
                        in_quotes(graph.functions[graph.nodes[node].function].name),
                        spell_weight(balance.called_for, kind), in_quotes(measure.name),
                        is_listed ? "it and its own calls cost" : "the whole program costs", spell_weight(most, kind))};
      });
    }
  }
  excessive.report(verdict.findings, Rule::stack_inclusive, Severity::error,
                   fmt::format("Calls cost more than what they call, in {}.", counted(excessive.count(), "place")),
                   "Look for a call that is counted twice, or a self cost that is lost.");
}

}  // namespace tracegold
