// `diff` against a case's golden, which has to agree with `run`.
#pragma once

#include <string>

#include "base/findings/report.hpp"
#include "case/case.hpp"

namespace tracegold {

// As diff_files. Where either file is a case's golden, that case's settings apply as well as `flags`, and a note says
// so.
Result diff_with_case_settings(const std::string& expected, const std::string& actual, const Output& flags,
                               const Limits& limits);

}  // namespace tracegold
