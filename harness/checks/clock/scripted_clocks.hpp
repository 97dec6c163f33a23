// Under scripted clocks each clock has an epoch of its own, so a time says which clock it came from.
#pragma once

#include <optional>
#include <string>

#include "checks/rule.hpp"

namespace tracegold {

// The readings, on the trace's timeline, of the clock that most of its events come from. Where the trace's kind of
// clock is known, only those of that kind are tried. Nothing where no event is from any.
std::optional<ClockStretch> main_scripted_clock(const Profile& profile, const RunWindow& run);

// "3 events from CLOCK_BOOTTIME, 16 from CLOCK_MONOTONIC." Empty unless they come from several clocks that are known.
std::string name_scripted_clocks(const Profile& profile, const RunWindow& run);

}  // namespace tracegold
