// Under scripted clocks, one more read of a clock changes every time around it. That is one cause, and one finding.
#pragma once

#include "golden/form/leeway.hpp"

namespace tracegold {

// Puts one finding in the place of all the differences that are changed numbers. `leeway` has a tick.
void join_changed_numbers(Findings& differences, const Leeway& leeway);

}  // namespace tracegold
