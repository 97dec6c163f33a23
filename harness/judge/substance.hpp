// Whether the rules understood enough of an output for a pass to mean something.
#pragma once

#include <optional>

#include "judge/inspection.hpp"

namespace tracegold {

// The error check.nothing, where they did not.
std::optional<Finding> lack_of_substance(const Profile& profile, const Coverage& coverage);

// The error case.nothing, where any output would pass in the place of this one. `form` is that of its golden, if any.
Findings refuse_if_unchecked(const Output& output, const Inspected& inspected, const Form* form);

}  // namespace tracegold
