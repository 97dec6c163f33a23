// What a run of a scenario is put under, beyond what its case says.
#pragma once

#include <optional>

#include "model/run_window.hpp"
#include "run/process/clock_script.hpp"
#include "run/process/process.hpp"

namespace tracegold {

struct Staging {
  std::optional<ClockScript> script;
  Environment environment;  // over the case's own
};

RunWindow window_of(const ClockScript& script, const ClockLog& log);

}  // namespace tracegold
