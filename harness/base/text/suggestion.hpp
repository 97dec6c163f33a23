// What a user may have meant by a name that does not exist.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace tracegold {

// ` Did you mean "x"?`, or nothing where no candidate is near.
std::string suggest(std::string_view wrong, const std::vector<std::string>& candidates);

}  // namespace tracegold
