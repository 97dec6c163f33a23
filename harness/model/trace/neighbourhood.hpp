// What lies around an event: the spans that enclose it, and its neighbours.
#pragma once

#include <map>
#include <vector>

#include "model/trace/nesting.hpp"
#include "model/trace/trace.hpp"

namespace tracegold {

struct Around {
  std::vector<EventIndex> enclosing;  // the outermost first
  EventIndex previous = kNoEvent;
  EventIndex next = kNoEvent;
};

// It sorts a track when it is first asked about one of its events, so it costs nothing until then.
class Neighbourhood {
 public:
  Neighbourhood(const Trace& trace, FileOrder order) : trace_(trace), order_(order) {}

  Around around(EventIndex event);
  // The span on which a part of a flow lies, or else the part itself.
  EventIndex carrier_of(EventIndex part);

 private:
  struct Nested {
    std::vector<EventIndex> events;   // as events_by_track orders them
    std::vector<EventIndex> parents;  // of each
  };
  const Nested& nested(std::uint32_t track);

  const Trace& trace_;
  FileOrder order_;
  std::map<std::uint32_t, Nested> tracks_;
};

}  // namespace tracegold
