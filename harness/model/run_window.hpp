// What the clocks read while a scenario ran.
#pragma once

#include <set>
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

// Where a scripted run was unlike a real one, in a way that can make a healthy profiler look wrong.
enum class Liberty : std::uint8_t { no_timer_fired, reads_took_no_time, work_was_overtaken };

struct RunWindow {
  Window system;
  Window steady;
  std::vector<ClockStretch> scripted;  // of the clocks that were read; empty where they were the real ones
  unsigned cores = 0;                  // of the machine, where that is not this one
  std::set<Liberty> liberties;
};

inline Time elapsed(const RunWindow& run) { return length_of(run.steady); }

}  // namespace tracegold
