// Files under golden/ that nothing compares with. A golden may be the only record of the right answer, so one is
// removed only where its stamp shows that tracegold wrote it, and nothing suggests that it will be wanted back.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "base/findings/report.hpp"
#include "suite/suite.hpp"

namespace tracegold {

// A warning for each folder of goldens whose case has gone, with the likely cause.
Result warn_of_orphans(const Suite& suite);

// Within what `words` select, removes what tracegold wrote for a case and no case can own, and notes what it left and
// why. `updated` has the results of the cases that this update ran.
Result prune_orphans(const Suite& suite, const std::vector<std::string>& words, const std::vector<Result>& updated,
                     bool dry_run);

// The same for a user's own tests: the goldens below `scope` that are not in or below the folder of a `living` test.
// One that ends in a dash stands for all that go on from there.
Result prune_goldens_of_tests(const Suite& suite, const std::string& scope, const std::set<std::string>& living,
                              bool dry_run);

}  // namespace tracegold
