// Stacks of a made-up program, the same ones in either format.
#pragma once

#include <cstdint>
#include <ostream>

namespace tracegold {

void write_folded_stacks(std::ostream& out, std::uint64_t stacks);
// Not gzipped.
void write_pprof_stacks(std::ostream& out, std::uint64_t stacks);

}  // namespace tracegold
