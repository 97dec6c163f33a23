#pragma once

#include <array>

namespace tracegold::clocks {

// Reports a breach where this system call is that of a sampler which cannot be scripted.
void notice_sampler(long call, const std::array<long, 6>& words);

}  // namespace tracegold::clocks
