// Numbers that expose a lossy writer, for a scenario to pass through its profiler.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace tracegold {

// Finite and not negative, so that they can stand for durations. A seed gives the same list on every machine.
std::vector<std::string> hard_doubles(std::uint64_t seed);

// From zero to INT64_MAX.
std::vector<std::string> hard_integers(std::uint64_t seed);

}  // namespace tracegold
