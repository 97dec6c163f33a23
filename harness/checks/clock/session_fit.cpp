#include "checks/clock/session_fit.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/numbers/unit_slip.hpp"
#include "base/text/quoting.hpp"
#include "checks/clock/clock_reference.hpp"

namespace tracegold {

void report_starts_below_zero(const Profile& profile, const Thresholds& thresholds, Findings& findings) {
  const TraceRoles& roles = profile.roles.trace;
  if (roles.clock != Clock::relative) return;
  const Trace& trace = *profile.trace;
  Instances early;
  Time furthest;
  EventIndex next = 0;
  for (const Event& event : trace.events) {
    const EventIndex index = next++;
    if (event.start() >= Time{} || !is_clocked(profile, event)) continue;
    const Time lead = magnitude(event.start());
    if (lead <= (roles.labels[event.label].early ? thresholds.device_early : trace.tick)) continue;
    furthest = std::max(furthest, lead);
    early.add([&] {
      return Example{place_of(trace, index),
                     fmt::format("{} starts {} before zero.", in_quotes(name_of(trace, index)), spell(lead))};
    });
  }
  early.report(findings, Rule::clock_mixed, furthest > thresholds.clock_slack ? Severity::error : Severity::warning,
               fmt::format("Times count from the start of the session, but the trace has {} before that.",
                           counted(early.count(), "event")),
               "Look for a clock that was set back, or an origin that is read late or from another clock.");
}

void report_bare_session(const Profile& profile, const RuleContext& context, Findings& findings) {
  // PyTorch's five operators were seen to cover 2 % of a healthy session.
  constexpr int kSessionOverEvents = 100;
  // A loaded machine can hold up the start or the stop. So in a short session it takes many events, and about the
  // factor between two units.
  constexpr size_t kManyEvents = 20;
  constexpr int kNearlyUnitSlip = 500;
  const Time longest_stop = context.thresholds.late_end * 4;

  const TraceRoles& roles = profile.roles.trace;
  const bool has_jumps = context.suspended || (context.run && !context.run->scripted.empty());
  if (!roles.session || has_jumps || profile.document->calls) return;  // samples have stack.session
  const Window session = *roles.session;
  const Time length = length_of(session);
  const Time enough = length / kSessionOverEvents;
  Window covered{kFarthestTime, Time{} - kFarthestTime};
  size_t events = 0;
  for (const Event& event : profile.trace->events) {
    const bool is_session = event.start() == session.begin && event.end() == session.end;
    if (!event.timed || is_session || !roles.labels[event.label].is_activity()) continue;
    covered = {std::min(covered.begin, event.start()), std::max({covered.end, event.start(), event.end()})};
    if (length_of(covered) >= enough) return;  // early, in a healthy trace
    ++events;
  }
  if (events < 2 || (length <= longest_stop && (events < kManyEvents || length_of(covered) * kNearlyUnitSlip > length)))
    return;
  findings.push_back(warning(
      Rule::clock_mixed, {profile.trace->path},
      fmt::format(
          "All {} lie within {}, but their session lasts {}.{}\n"
          "Unless the program was idle, check the unit of their times, and look for events that were lost.",
          counted(events, "event"), spell(length_of(covered)), spell(length),
          unit_slip_hint(exactly(in_seconds(length_of(covered))), {in_seconds(length) / 2, in_seconds(length)}))));
}

}  // namespace tracegold
