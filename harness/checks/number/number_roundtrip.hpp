// number.roundtrip: hard values that went through the profiler's writer must come back bit for bit.
#pragma once

#include <string>
#include <vector>

#include "checks/rule.hpp"

namespace tracegold {

struct Returned {
  std::string text;
  Place place;
};

enum class HardValues : std::uint8_t { doubles, integers };

void check_round_trip(HardValues kind, const std::vector<std::string>& sent, const std::vector<Returned>& returned,
                      Verdict& verdict);

}  // namespace tracegold
