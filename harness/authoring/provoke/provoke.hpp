// Does this profiler hold up on a machine that is not quiet? One run of the case for each condition.
#pragma once

#include <vector>

#include "base/findings/report.hpp"
#include "case/condition.hpp"
#include "suite/suite.hpp"

namespace tracegold {

Result provoke_case(const Suite& suite, const std::string& name, const std::vector<Condition>& conditions);

}  // namespace tracegold
