// What the clocks read while a scenario ran.
#pragma once

#include <string_view>
#include <vector>

#include "base/numbers/time.hpp"
#include "model/trace/trace.hpp"

namespace tracegold {

// The readings that one scripted clock gave. A clock that was set has one such stretch on each side of that.
struct ClockStretch {
  std::string_view name;  // "CLOCK_BOOTTIME"
  Clock kind = Clock::unknown;
  Window window;
};

struct RunWindow {
  Window system;
  Window steady;
  std::vector<ClockStretch> scripted;  // of the clocks that were read; empty where they were the real ones
  unsigned cores = 0;                  // of the machine, where that is not this one
};

inline Time elapsed(const RunWindow& run) { return length_of(run.steady); }

}  // namespace tracegold
