// Says how two shapes differ: what was dropped, added, renamed, repeated, moved or changed.
#pragma once

#include "base/findings/finding.hpp"
#include "golden/form/leeway.hpp"
#include "golden/shape/shape.hpp"

namespace tracegold {

// The same change in several places is one finding with a count.
Findings compare_shapes(const Shape& expected, const Shape& actual, Listing listing = Listing::first);

}  // namespace tracegold
