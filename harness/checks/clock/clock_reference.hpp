// What clock.mixed measures events against: the run, the file's own session, or failing those the main cluster.
#pragma once

#include <optional>
#include <string>

#include "checks/rule.hpp"

namespace tracegold {

struct ClockReference {
  Window window;  // on the trace's own timeline
  Time slack;
  std::string name;  // "the session"
  std::string how;   // a sentence on where the window comes from
  Severity severity = Severity::error;
};

constexpr Time kYear = kDay * 365;
// What the system clock reads from 2000 to 2070.
constexpr Window kDates{kYear * 30, kYear * 100};

inline bool is_date(Time time) { return outside(kDates, time) == Time{}; }

inline Interval in_seconds(Window window) { return {in_seconds(window.begin), in_seconds(window.end)}; }

// Whether an event's start is a reading of the clock.
inline bool is_clocked(const Profile& profile, const Event& event) {
  return event.timed && profile.roles.trace.labels[event.label].kind != SpanKind::total;
}

size_t count_clocked(const Profile& profile);

std::optional<ClockReference> run_reference(const Profile& profile, const RuleContext& context);
std::optional<ClockReference> session_reference(const Profile& profile, const RuleContext& context);

// Nothing where the events form one cluster, or several that a pause explains.
std::optional<ClockReference> cluster_reference(const Profile& profile, const RuleContext& context, Findings& findings);

}  // namespace tracegold
