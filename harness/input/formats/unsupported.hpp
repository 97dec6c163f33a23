// Files that no format reads. That is no fault of the profiler, so they are refused rather than failed.
#pragma once

#include "input/formats/format.hpp"

namespace tracegold {

// Throws Stop where the file's magic number says what else it is.
void refuse_known_foreign(const Opening& opening);
[[noreturn]] void refuse_unknown(const Opening& opening);

}  // namespace tracegold
