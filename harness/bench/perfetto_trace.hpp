// A healthy Perfetto trace as its SDK writes one, for the benchmark: four threads with interned names, incremental
// clocks and thread times, nested slices with arguments, a counter, and flows from each thread to the next.
#pragma once

#include <cstdint>
#include <ostream>

namespace tracegold {

// Stops at the first whole round of tasks after `bytes`.
void write_perfetto_trace(std::ostream& out, std::uint64_t bytes);

}  // namespace tracegold
