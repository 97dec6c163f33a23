// link.wait: a wait names a call that was made after it, or one that records no event.
#include <fmt/format.h>

#include <map>

#include "base/text/quoting.hpp"
#include "checks/drawn_instances.hpp"
#include "checks/rule.hpp"

namespace tracegold {

void check_link_wait(const Profile& profile, const RuleContext& /*context*/, Verdict& verdict) {
  const TraceRoles& roles = profile.roles.trace;
  if (!profile.trace || !roles.links) return;
  const Trace& trace = *profile.trace;
  struct Wait {
    std::int64_t target = 0;
    std::int64_t own = 0;  // its correlation id
  };
  std::map<EventIndex, Wait> waits;
  std::map<std::int64_t, EventIndex> calls;
  trace.arguments.for_each_value(roles.links->wait_key, [&](EventIndex index, ArgumentStore::Code code) {
    const std::int64_t target = ArgumentStore::integer_of(code).value_or(0);
    if (target <= 0 || !trace.events[index].timed) return;
    waits[index].target = target;
    calls[target] = kNoEvent;
  });
  if (waits.empty()) return;
  count_looked_at(verdict, Rule::link_wait, waits.size());

  const auto role_of = [&](EventIndex index) -> const SpanRole& { return roles.labels[trace.events[index].label]; };
  trace.arguments.for_each_value(roles.correlation_key, [&](EventIndex index, ArgumentStore::Code code) {
    const std::int64_t id = ArgumentStore::integer_of(code).value_or(0);
    if (const auto wait = waits.find(index); wait != waits.end()) wait->second.own = id;
    const auto call = calls.find(id);
    if (call == calls.end() || !role_of(index).is_launch()) return;
    if (call->second == kNoEvent || role_of(call->second).gpu != GpuRole::event_record) call->second = index;
  });

  DrawnInstances forward;
  DrawnInstances astray;
  for (const auto& entry : waits) {
    const EventIndex wait = entry.first;
    const EventIndex call = calls[entry.second.target];
    if (call == kNoEvent) continue;  // it was made before the session
    const Time lead = trace.events[call].start() - trace.events[wait].start();
    const auto tell = [&] {
      return Example{
          place_of(trace, wait),
          fmt::format("{} names {}, which starts {} {} it.", in_quotes(name_of(trace, wait)),
                      in_quotes(name_of(trace, call)), spell(magnitude(lead)), lead > Time{} ? "after" : "before")};
    };
    // The two may be timed by different clocks, so the order of the ids has to agree.
    if (lead > Time{} && entry.second.target > entry.second.own) {
      forward.add_link(trace, {wait, "waits for", call}, tell);
    } else if (role_of(call).gpu != GpuRole::event_record) {
      astray.add_link(trace, {wait, "waits for", call}, tell);
    }
  }
  forward.report(verdict.findings, Rule::link_wait, severity_of_bad_link(profile),
                 fmt::format("The trace has {} for an event that is recorded later.", counted(forward.count(), "wait")),
                 "An event can be recorded again. A wait is for the latest record before it.");
  astray.report(verdict.findings, Rule::link_wait, severity_of_bad_link(profile),
                fmt::format("The trace has {} for a call that records no event.", counted(astray.count(), "wait")));
}

}  // namespace tracegold
