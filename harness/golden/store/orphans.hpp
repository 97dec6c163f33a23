// Files under golden/ that no case compares with. A golden may be the only record of the right answer, so one is
// removed only where nothing suggests that a case will want it back.
#pragma once

#include <vector>

#include "base/findings/report.hpp"
#include "case/suite.hpp"

namespace tracegold {

// A warning for each folder of goldens whose case has gone, with the likely cause.
Result warn_of_orphans(const Suite& suite);

// Removes what tracegold wrote and no case can own, and notes what it left and why. `updated` has the results of the
// cases that this update ran.
Result prune_orphans(const Suite& suite, const std::vector<Result>& updated, bool dry_run);

}  // namespace tracegold
