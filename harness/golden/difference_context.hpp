// Says where the events stand that differ between two exact traces.
#pragma once

#include "base/findings/finding.hpp"
#include "golden/form.hpp"

namespace tracegold {

// An event whose change took it to another parent or track gets both places, side by side. It reads both forms again
// as traces, and only where an event differs.
void add_contexts_to_differences(Findings& differences, const Form& expected, const Form& actual, const Leeway& leeway);

}  // namespace tracegold
