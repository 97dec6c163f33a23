// Parts of clock.mixed that need no run: whether the events fit what the file says of its own session.
#pragma once

#include "checks/rule.hpp"

namespace tracegold {

// On a clock that counts from the start of the session.
void report_starts_below_zero(const Profile& profile, const Thresholds& thresholds, Findings& findings);

// A session of which the events, from the first to the last, cover next to nothing.
void report_bare_session(const Profile& profile, const RuleContext& context, Findings& findings);

}  // namespace tracegold
