// Lines of a shape that are about a trace as a whole.
#pragma once

#include "golden/shape/shaping.hpp"

namespace tracegold {

// A line where all work on the device, or on the host, lasts 0. For a few spans on the host that may be chance.
Shape::Runs shape_timeless_work(Shaper& shaper);

// The keys beside the events that the case keeps, with their values.
Shape::Runs shape_kept_keys(Shaper& shaper);

}  // namespace tracegold
