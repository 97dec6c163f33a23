#include "read/span_pairing.hpp"

#include <algorithm>
#include <map>
#include <tuple>

namespace tracegold {
namespace {

struct Pairing {
  std::vector<std::pair<EventIndex, EventIndex>> pairs;
  bool flawless = true;  // nothing is left over and no span runs backwards
};

// An end closes the innermost begin. One that has a name looks a little further for a begin of that name,
// so that a lost end is blamed on the span that lost it.
Pairing pair_in_order(const Trace& trace, const std::vector<EventIndex>& events) {
  constexpr std::ptrdiff_t kFarthestLook = 64;
  Pairing pairing;
  std::vector<EventIndex> open;
  for (const EventIndex index : events) {
    if (!trace.events[index].is_end()) {
      open.push_back(index);
    } else if (open.empty()) {
      pairing.flawless = false;
    } else {
      const auto farthest = open.rbegin() + std::min(std::ssize(open), kFarthestLook);
      auto begin = std::find_if(open.rbegin(), farthest, [&](EventIndex candidate) {
        return name_of(trace, candidate) == name_of(trace, index);
      });
      if (begin == farthest) begin = open.rbegin();
      pairing.pairs.emplace_back(*begin, index);
      if (trace.events[index].start() < trace.events[*begin].start()) pairing.flawless = false;
      open.erase(std::next(begin).base());
    }
  }
  if (!open.empty()) pairing.flawless = false;
  return pairing;
}

// File order decides, unless only the order in time gives a flawless result: viewers accept unsorted files.
void pair_group(Trace& trace, std::vector<EventIndex>& events) {
  Pairing pairing = pair_in_order(trace, events);
  if (!pairing.flawless) {
    std::ranges::stable_sort(events, {}, [&](EventIndex index) { return trace.events[index].start(); });
    if (Pairing by_time = pair_in_order(trace, events); by_time.flawless) pairing = std::move(by_time);
  }
  for (const auto& [begin, end] : pairing.pairs) {
    Event& span = trace.events[begin];
    span.set_duration(trace.events[end].start() - span.start());
    span.link = end;
    span.paired = trace.events[end].paired = true;
  }
}

}  // namespace

void pair_spans(Trace& trace) {
  std::vector<std::vector<EventIndex>> by_track(trace.tracks.size());
  std::map<std::tuple<std::string_view, std::uint32_t, std::uint32_t>, std::vector<EventIndex>> by_id;
  EventIndex index = 0;
  for (const Event& event : trace.events) {
    if (event.timed && (event.phase == 'B' || event.phase == 'E')) by_track[event.track].push_back(index);
    if (event.timed && (event.phase == 'b' || event.phase == 'e')) {
      by_id[{trace.tracks[event.track].pid, event.label, event.link}].push_back(index);
    }
    ++index;
  }
  for (auto& events : by_track) pair_group(trace, events);
  for (auto& entry : by_id) pair_group(trace, entry.second);
}

}  // namespace tracegold
