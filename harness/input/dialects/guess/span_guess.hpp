// Finds the tables whose rows are spans: those with a start, and an end or a duration.
#pragma once

#include "model/profile.hpp"

namespace tracegold {

// Gives the profile a trace of them, if there are any. Its tables have their meanings already.
void guess_row_spans(Profile& profile);

}  // namespace tracegold
