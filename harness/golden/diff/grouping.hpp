// Turns the differences of one comparison into what a person reads: one finding for each cause, and the total.
#pragma once

#include "base/findings/finding.hpp"

namespace tracegold {

// A last diff.more says that the comparer stopped early. The result ends with one if it does not list each difference.
Findings group_by_cause(Findings differences);

}  // namespace tracegold
