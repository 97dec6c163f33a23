// When a clock should jump or wrap so that the profiler is in the middle of recording something.
#pragma once

#include <span>
#include <string>

#include "model/profile.hpp"
#include "run/process/clock_script.hpp"

namespace tracegold {

struct Moment {
  std::int64_t at_ns = 0;  // the script's time
  std::string where;       // `in a sleep inside "nap"`
  bool in_sleep = false;
};

// From the outputs and the log of an undisturbed run. Since scripted runs repeat, it is the same moment in the next.
Moment choose_moment(std::span<const Profile> outputs, const ClockScript& script, const ClockLog& log);

// Whether a later run is known to have drifted away from it, as it can where threads race.
bool has_missed(const Moment& moment, std::span<const Profile> outputs, const ClockScript& script, const ClockLog& log);

}  // namespace tracegold
