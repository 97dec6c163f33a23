// trace.empty: the profiler ran but recorded nothing.
#include <fmt/format.h>

#include <algorithm>

#include "base/text/quoting.hpp"
#include "checks/rule.hpp"

namespace tracegold {
namespace {

void check_has_stacks(const Profile& profile, Verdict& verdict) {
  const Document& document = *profile.document;
  count_looked_at(verdict, Rule::trace_empty, 1);
  const auto weighs = [](const CallGraph::Measure& measure) {
    return !measure.oddities.empty() || std::ranges::any_of(measure.self, [](Weight self) { return self != Weight{}; });
  };
  // Under a coarse clock, calls that were timed may all take no time.
  const CallGraph& graph = *document.calls;
  const bool was_timed = !graph.nodes.empty() && graph.measures[graph.main_measure].kind.counting == Counting::timed;
  if (was_timed || !graph.calls.empty() || std::ranges::any_of(graph.measures, weighs) || has_error(document.faults))
    return;
  const bool may_be_right = profile.roles.stacks.may_be_empty;
  verdict.findings.push_back((may_be_right ? warning : error)(
      Rule::trace_empty, {"", 1},
      fmt::format("The profile has no stack{}.\n{}", graph.nodes.empty() ? "" : " that weighs anything",
                  may_be_right
                      ? "That is right if the workload never did what this profile records. If it did, see that "
                        "recording is switched on, and expect a \"frame\"."
                      : "The profiler was not active while the workload ran, or the workload ended before the "
                        "first sample.")));
}

}  // namespace

void check_trace_empty(const Profile& profile, const RuleContext& /*context*/, Verdict& verdict) {
  if (!profile.trace && profile.document->calls) check_has_stacks(profile, verdict);
  if (!profile.trace) return;
  const Trace& trace = *profile.trace;
  count_looked_at(verdict, Rule::trace_empty, 1);
  const auto is_work = [&](const Event& event) {
    return event.kind != EventKind::none && event.kind != EventKind::metadata &&
           profile.roles.trace.labels[event.label].kind != SpanKind::bookkeeping;
  };
  if (trace.has_unread_records || std::ranges::any_of(trace.events, is_work)) return;
  const std::string only = fmt::format(", only {} of metadata", counted(trace.events.size(), "record"));
  verdict.findings.push_back(
      error(Rule::trace_empty, {trace.path, 1},
            fmt::format("The trace has no event{}.\nThe profiler was not active while the workload ran, "
                        "or its buffers were not flushed.",
                        trace.events.empty() ? "" : only)));
}

}  // namespace tracegold
