// Expectations for an output that no golden can hold.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "judge/inspection.hpp"

namespace tracegold {

// How often each event or row occurs.
std::map<std::string, size_t> count_names(const Profile& profile);

// What every run has, as the list for "expect". In a ranking, only the rows that lead by far are safe from the cut.
Value propose_expectations(const std::vector<Inspected>& runs);

}  // namespace tracegold
