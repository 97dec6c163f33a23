// Lines of a shape that are about a trace as a whole.
#pragma once

#include "golden/shape/shaping.hpp"

namespace tracegold {

// A line where all work on the device, or on the host, lasts 0. For a few spans on the host that may be chance.
Shape::Runs shape_timeless_work(Shaper& shaper);

// The keys beside the events: those that the case keeps, or the others. These have their values unless the key or the
// value looks like something of the run or the machine.
Shape::Runs shape_outer_keys(Shaper& shaper, bool kept);

}  // namespace tracegold
