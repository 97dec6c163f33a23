// stack.allocation: a stack of a heap profile has allocated less than nothing, or holds more than it allocated.
//
// Measures are known by the names that heap profiles share, such as "alloc_space" and "inuse_space".
#include <fmt/format.h>

#include <algorithm>

#include "base/text/quoting.hpp"
#include "checks/rule.hpp"
#include "checks/stack/stack_weights.hpp"
#include "model/stacks/call_graph_notes.hpp"

namespace tracegold {
namespace {

constexpr std::string_view kAllocated = "alloc";
constexpr std::string_view kInUse = "inuse";

// An unmarked difference of two runs goes down about as often as up.
bool looks_subtracted(const CallGraph::Measure& measure) {
  constexpr std::ptrdiff_t kFewStacks = 3;
  constexpr std::ptrdiff_t kRisesForEachFall = 3;
  const auto falls = std::ranges::count_if(measure.self, [](Weight self) { return self < Weight{}; });
  const auto rises = std::ranges::count_if(measure.self, [](Weight self) { return self > Weight{}; });
  return falls >= kFewStacks && falls * kRisesForEachFall >= rises;
}

// Returns whether there are any. Those of weights that cannot be signed at all are time.negative.
bool check_negative_allocations(const Profile& profile, const std::vector<size_t>& allocated, Verdict& verdict) {
  Instances negative;
  bool may_be_difference = false;
  for (const size_t index : allocated) {
    const CallGraph::Measure& measure = profile.document->calls.value().measures[index];
    if (!profile.roles.stacks.measures[index].may_be_signed) continue;
    may_be_difference |= looks_subtracted(measure);
    for (const CallGraph::Written& odd : measure.oddities) {
      if (!is_unusable_weight(odd.text))
        negative.add([&] { return Example{odd.place, fmt::format("{} is {}.", in_quotes(measure.name), odd.text)}; });
    }
  }
  negative.report(
      verdict.findings, Rule::stack_allocation, may_be_difference ? Severity::warning : Severity::error,
      fmt::format("What was allocated only grows, but is below zero in {}.", counted(negative.count(), "place")),
      "Look for a counter that overflowed, or for stacks that are confused when an earlier profile is "
      "subtracted. If this is the difference of two runs, switch the rule off.");
  return negative.count() > 0;
}

void check_in_use(const Profile& profile, const std::vector<size_t>& allocated, Verdict& verdict) {
  const CallGraph& graph = profile.document->calls.value();
  Instances excessive;
  // Continuous profilers count allocations for an interval only, beside all that is still in use.
  bool may_be_interval = graph.duration.has_value();
  for (const size_t index : allocated) {
    const CallGraph::Measure& all = graph.measures[index];
    const auto held = std::ranges::find(graph.measures, std::string(kInUse) + all.name.substr(kAllocated.size()),
                                        &CallGraph::Measure::name);
    if (held == graph.measures.end() || held->kind.unit != all.kind.unit || !all.oddities.empty()) continue;
    // Estimates are rounded one by one.
    const Weight slack = whole_weight(all.kind.counting == Counting::exact ? 0 : 1);
    for (NodeIndex node = 0; node < graph.nodes.size(); ++node) {
      if (held->self[node] <= all.self[node] + slack) continue;
      may_be_interval |= all.self[node] == Weight{};
      excessive.add([&] {
        return Example{{"", graph.nodes[node].line},
                       fmt::format("{} has {} of {}, but {} of {}.", spell_stack(profile, node),
                                   spell_weight(held->self[node], all.kind), in_quotes(held->name),
                                   spell_weight(all.self[node], all.kind), in_quotes(all.name))};
      });
    }
  }
  excessive.report(verdict.findings, Rule::stack_allocation, may_be_interval ? Severity::warning : Severity::error,
                   fmt::format("More is in use than was allocated, in {}.", counted(excessive.count(), "place")),
                   may_be_interval ? "That is right only if allocations are counted since an earlier profile."
                                   : "Look for values that are swapped, or scaled by different factors.");
}

}  // namespace

void check_stack_allocation(const Profile& profile, const RuleContext& /*context*/, Verdict& verdict) {
  if (!profile.document->calls || find_note(*profile.document->calls, kDifference) != nullptr) return;
  const CallGraph& graph = *profile.document->calls;
  std::vector<size_t> allocated;
  for (size_t i = 0; i < graph.measures.size(); ++i) {
    if (graph.measures[i].name.starts_with(kAllocated)) allocated.push_back(i);
  }
  count_looked_at(verdict, Rule::stack_allocation, allocated.size() * graph.nodes.size());
  if (!check_negative_allocations(profile, allocated, verdict)) check_in_use(profile, allocated, verdict);
}

}  // namespace tracegold
