// A healthy trace of GPU training as Kineto writes it, for the benchmark and the property tests: host operators with
// their arguments on two threads, then launches, kernels and flows, then metadata and the session.
#pragma once

#include <cstdint>
#include <ostream>

namespace tracegold {

struct Training {
  std::uint64_t steps = 1;  // each has 12 layers, forward and backward
  std::uint64_t seed = 1;   // changes the times, and not the shape
};

void write_training_trace(std::ostream& out, const Training& training);

}  // namespace tracegold
