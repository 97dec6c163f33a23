// Whether the rules understood enough of an output for a pass to mean something.
#pragma once

#include <optional>

#include "base/findings/report.hpp"
#include "model/profile.hpp"

namespace tracegold {

// The warning check.nothing, where they did not.
std::optional<Finding> lack_of_substance(const Profile& profile, const Coverage& coverage);

}  // namespace tracegold
