// Profiles another program, in place of the specimen's own workload.
#pragma once

#include <string>
#include <vector>

#include "specimen/timebase.hpp"

namespace specimen {

// Its operations are the calls that `workload` makes, but for a nap, which is idle time. The last span is the session.
std::vector<Span> profile_program(const std::string& program, Fault fault);

}  // namespace specimen
