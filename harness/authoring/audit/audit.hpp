// Would this case notice? Each planted fault goes through the same judgement as the real output.
#pragma once

#include "base/findings/report.hpp"
#include "suite/suite.hpp"

namespace tracegold {

Result audit_case(const Suite& suite, const std::string& name);

}  // namespace tracegold
