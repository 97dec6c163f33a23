// Joins begin and end events (B and E, b and e) into spans.
#pragma once

#include "model/trace.hpp"

namespace tracegold {

// Each begin that has an end gets its duration and the index of that end, and both are marked as paired.
void pair_spans(Trace& trace);

}  // namespace tracegold
