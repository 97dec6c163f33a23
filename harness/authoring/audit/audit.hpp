// Would this case notice? Each planted fault goes through the same judgement as the real output.
#pragma once

#include "base/findings/report.hpp"
#include "judge/judge.hpp"
#include "suite/suite.hpp"

namespace tracegold {

Result audit_case(const Suite& suite, const std::string& name);

// The same for a run that has passed with the judgement `real`. Returns how many faults it planted.
size_t audit_run(const Suite& suite, const Case& test, const RunOutputs& run, const Judgement& real, Result& result);

}  // namespace tracegold
