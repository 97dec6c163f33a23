// The lines of a shape that say what a trace's flows and ids join.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "golden/shape/shaping.hpp"

namespace tracegold {

// What the shaper of a trace has worked out.
struct ShapedEvents {
  std::span<const std::string> names;               // by label
  std::span<const char> shown;                      // by label
  std::span<const std::vector<EventIndex>> tracks;  // as from events_by_track, whether in scope or not
  const std::vector<bool>& out_of_scope;            // by event; empty for none
};

// For each name of a flow, the spans that it joins, counted: "aten::add -> AddBackward0".
Shape::Runs shape_flows(Shaper& shaper, const ShapedEvents& events);

// For each key that holds an id, the events that share a value or that refer to each other, counted. No value is
// shown, so one more event changes no other line.
Shape::Runs shape_ids(Shaper& shaper, const ShapedEvents& events, Arrangement arrangement);

}  // namespace tracegold
