// condition.duration: under scripted clocks the same work takes the same time, whatever else happens to the machine.
#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "checks/rule.hpp"

namespace tracegold {

struct Measured {
  Interval seconds;
  Place place;
  bool of_span = false;  // as opposed to a cell or figure, which may be a sum or a mean
};

// By what was measured, as a message names it: `"nap"`, or `"CPU total" of "nap"`.
using Durations = std::map<std::string, std::vector<Measured>>;

Durations durations_of(const Profile& profile);

// What differs between several undisturbed runs gets that much more room. `suspended` is how long the machine slept.
void check_durations(std::span<const Durations* const> undisturbed, const Durations& disturbed, Time suspended,
                     Verdict& verdict);

}  // namespace tracegold
