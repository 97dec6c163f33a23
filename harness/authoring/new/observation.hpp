// What `new` can say of an output that its dialect could not: its clock, and which values may be settings.
#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "judge/inspection.hpp"

namespace tracegold {

// As a case file spells it. Empty where the dialect knows the clock, or no one clock holds the events of every run.
std::string_view observed_clock(const std::vector<Inspected>& runs);

// Keys, columns and labels that a shape leaves out on a guess, and that need be no measurement: "learning_rate".
std::set<std::string> possible_settings(const Profile& profile);

}  // namespace tracegold
