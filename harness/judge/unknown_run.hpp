// What cannot be asked of outputs that come without a record of their run.
#pragma once

#include "judge/judge.hpp"

namespace tracegold {

// As judge, but a warning lists all that needs the run, and none of that can fail.
Judgement judge_without_run(const Suite& suite, const Case& test, const Scenario& scenario, Purpose purpose);

}  // namespace tracegold
