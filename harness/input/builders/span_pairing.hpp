// Joins events that belong together: begins and ends into spans, and the parts of flows.
#pragma once

#include <cstdint>
#include <deque>
#include <limits>
#include <vector>

#include "model/trace/trace.hpp"

namespace tracegold {

struct IdentifiedEvent {
  static constexpr std::uint32_t kNoId = std::numeric_limits<std::uint32_t>::max();

  std::uint32_t id = kNoId;
  EventIndex event = 0;
};

// A span that a flow leads into, out of, or through.
struct FlowingSpan {
  std::uint32_t id = 0;
  EventIndex event = 0;
  bool in = false;
  bool out = false;
};

// Fills in Trace::halves. Each begin that has an end gets its duration, and both are marked as paired.
// `unsorted` says that the format lets events come in any order.
void pair_spans(Trace& trace, const std::deque<IdentifiedEvent>& async_halves, bool unsorted);

// Fills in Trace::flows. The parts of one flow have one id and one label. Returns the first parts of each label that
// share their id with no other.
std::vector<IdentifiedEvent> link_flows(Trace& trace, std::deque<IdentifiedEvent> parts);

// Fills in Trace::span_flows. Only the id counts, not the label.
void link_flowing_spans(Trace& trace, std::vector<FlowingSpan> spans);

}  // namespace tracegold
