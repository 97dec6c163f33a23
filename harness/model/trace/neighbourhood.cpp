#include "model/trace/neighbourhood.hpp"

#include <algorithm>

namespace tracegold {

namespace {

// An async span has nothing to do with the calls on its thread. Viewers draw it with the others of its category.
std::vector<EventIndex> async_spans_around(const Trace& trace, EventIndex event) {
  const Event& subject = trace.events[event];
  std::vector<EventIndex> spans;
  for (const Link& halves : trace.halves) {
    const Event& span = trace.events[halves.from];
    if (halves.from != event && span.is_async() && span.track == subject.track &&
        trace.labels[span.label].category == trace.labels[subject.label].category && span.start() <= subject.start() &&
        span.end() > std::max(subject.start(), subject.end()))
      spans.push_back(halves.from);
  }
  std::ranges::stable_sort(spans, {}, [&](EventIndex span) { return trace.events[span].start(); });
  return spans;
}

}  // namespace

const Neighbourhood::Nested& Neighbourhood::nested(std::uint32_t track) {
  const auto [entry, added] = tracks_.try_emplace(track);
  Nested& nested = entry->second;
  if (!added) return nested;
  nested.events =
      std::move(events_by_track(trace_, order_, [&](const Event& event) { return event.track == track; })[track]);
  if (!trace_.parents.empty()) {
    for (const EventIndex event : nested.events) nested.parents.push_back(trace_.parents[event]);
    return nested;
  }
  std::vector<EventIndex> open{kNoEvent};
  const auto enter = [&](EventIndex event) {
    nested.parents.push_back(open.back());
    open.push_back(event);
  };
  walk_nested(trace_, order_, nested.events, enter, [&](EventIndex) { open.pop_back(); });
  return nested;
}

Around Neighbourhood::around(EventIndex event) {
  constexpr size_t kDeepest = 1000;  // stated parents may form a cycle
  const Event& subject = trace_.events[event];
  if (subject.is_async()) return {async_spans_around(trace_, event)};
  const Nested& track = nested(subject.track);
  const auto start_of = [&](EventIndex other) { return trace_.events[other].start(); };
  const auto position_of = [&](EventIndex other) {
    const auto first = std::ranges::lower_bound(track.events, start_of(other), {}, start_of);
    return static_cast<size_t>(std::find(first, track.events.end(), other) - track.events.begin());
  };
  const auto parent_of = [&](EventIndex other) {
    return trace_.parents.empty() ? track.parents[position_of(other)] : trace_.parents[other];
  };

  size_t before = position_of(event);
  size_t after = before + 1;
  EventIndex parent = kNoEvent;
  if (before < track.events.size() || !trace_.parents.empty()) {
    parent = parent_of(event);
  } else {
    // A flow or a lone end has no place in the nesting, so its time says what is around it.
    before = after = static_cast<size_t>(std::ranges::upper_bound(track.events, subject.start(), {}, start_of) -
                                         track.events.begin());
    if (before > 0) parent = track.events[before - 1];
    while (parent != kNoEvent && (!trace_.events[parent].is_span() || trace_.events[parent].end() < subject.start()))
      parent = parent_of(parent);
  }

  // Roots of two requests are no neighbours.
  const auto is_sibling = [&](size_t position) {
    return track.parents[position] == parent &&
           (!trace_.ids || parent != kNoEvent ||
            (*trace_.ids)[track.events[position]].scope == (*trace_.ids)[event].scope);
  };
  Around around;
  for (size_t i = before; i > 0 && around.previous == kNoEvent; --i) {
    if (is_sibling(i - 1)) around.previous = track.events[i - 1];
  }
  for (size_t i = after; i < track.events.size() && around.next == kNoEvent; ++i) {
    if (is_sibling(i)) around.next = track.events[i];
  }
  for (; parent != kNoEvent && parent != event && around.enclosing.size() < kDeepest &&
         std::ranges::count(around.enclosing, parent) == 0;
       parent = parent_of(parent))
    around.enclosing.push_back(parent);
  std::ranges::reverse(around.enclosing);
  return around;
}

EventIndex Neighbourhood::carrier_of(EventIndex part) {
  if (!trace_.events[part].is_flow()) return part;
  const Around near = around(part);
  const bool is_on_one =
      !near.enclosing.empty() && (!trace_.events[part].binds_to_next ||
                                  trace_.events[near.enclosing.back()].start() == trace_.events[part].start());
  if (is_on_one) return near.enclosing.back();
  return trace_.events[part].binds_to_next && near.next != kNoEvent ? near.next : part;
}

}  // namespace tracegold
