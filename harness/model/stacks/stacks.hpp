// What each function of a call graph weighs, under the name that its roles give it.
#pragma once

#include <map>
#include <string>

#include "model/profile.hpp"

namespace tracegold {

struct FunctionTotal {
  Weight self;
  Weight inclusive;           // a stack counts once, however often the function is in it
  std::uint64_t samples = 0;  // likewise
  std::uint32_t line = 0;
};

struct StackTotals {
  std::map<std::string, FunctionTotal, std::less<>> functions;
  Weight total;
  std::uint64_t samples = 0;
};

// For a profile that has a call graph. The weight of a frame that is left out goes to its caller.
StackTotals totals_of(const Profile& profile, size_t measure);

}  // namespace tracegold
