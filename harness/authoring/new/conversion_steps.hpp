// The steps that `new` adds to a case whose command leaves a recording that only its profiler's tool can decode.
#pragma once

#include <deque>
#include <string>
#include <vector>

#include "run/scenario.hpp"

namespace tracegold {

// Adds a command and a requirement to `test` for each such recording of the `runs`, where a trial run shows that the
// command works. `given` is the command as the user typed it. Returns a note for each recording.
std::vector<std::string> add_conversion_steps(const Suite& suite, const std::deque<Scenario>& runs,
                                              const Arguments& given, Case& test);

}  // namespace tracegold
