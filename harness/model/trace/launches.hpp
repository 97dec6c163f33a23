// Joins device work to the host call that launched it, by their correlation id.
#pragma once

#include <vector>

#include "model/profile.hpp"

namespace tracegold {

// In the order of the ids. Where several calls have its id, as in the merged traces of several processes, the
// earliest is taken. Work without a launch is left out.
std::vector<Link> launches_of(const Profile& profile);

// The same for work that has the name of its launch. That is the last span of the name before it in the file, or else
// the first.
std::vector<Link> named_launches_of(const Profile& profile);

}  // namespace tracegold
