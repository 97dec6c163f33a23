// Puts names in the place of text that a report must not show.
#pragma once

#include <vector>

#include "base/findings/report.hpp"
#include "base/text/pattern.hpp"

namespace tracegold {

void redact(Result& result, const std::vector<Rewrite>& rewrites);

}  // namespace tracegold
