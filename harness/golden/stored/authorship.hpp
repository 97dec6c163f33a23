// Tells a golden from the other files that people keep under golden/: a licence, notes, settings of their own.
#pragma once

#include <filesystem>

#include "model/limits.hpp"

namespace tracegold {

// True for a file that opens with the first line of a text or shape golden, and for JSON that is laid out exactly as a
// golden would be. False where there is any doubt.
bool written_by_tracegold(const std::filesystem::path& file, const Limits& limits);

}  // namespace tracegold
