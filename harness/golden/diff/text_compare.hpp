// Exact comparison of printed tables and the lines around them. The texts are already masked.
#pragma once

#include "golden/diff/differences.hpp"

namespace tracegold {

void compare_texts(const Text& expected, const Text& actual, const Leeway& leeway, Differences& differences);

}  // namespace tracegold
