#include "input/builders/span_pairing.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <tuple>

namespace tracegold {
namespace {

struct Pairing {
  std::vector<std::pair<EventIndex, EventIndex>> pairs;
  bool flawless = true;                 // nothing is left over and no span runs backwards
  std::vector<Link> written_backwards;  // pairs of the file's order that sorting by time has dissolved
};

// An end closes the innermost begin. One that has a name looks a little further for a begin of that name,
// so that a lost end is blamed on the span that lost it.
Pairing pair_in_order(const Trace& trace, const std::vector<EventIndex>& events) {
  constexpr std::ptrdiff_t kFarthestLook = 64;
  Pairing pairing;
  pairing.pairs.reserve(events.size() / 2);
  std::vector<EventIndex> open;
  for (const EventIndex index : events) {
    if (!trace.events[index].is_end()) {
      open.push_back(index);
    } else if (open.empty()) {
      pairing.flawless = false;
    } else {
      const auto farthest = open.rbegin() + std::min(std::ssize(open), kFarthestLook);
      const std::string& name = name_of(trace, index);
      auto begin =
          std::find_if(open.rbegin(), farthest, [&](EventIndex other) { return name_of(trace, other) == name; });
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
Pairing pair_group(const Trace& trace, std::vector<EventIndex> events) {
  Pairing pairing = pair_in_order(trace, events);
  if (!pairing.flawless) {
    std::ranges::stable_sort(events, {}, [&](EventIndex index) { return trace.events[index].start(); });
    if (Pairing by_time = pair_in_order(trace, events); by_time.flawless) {
      // In a file that is really unsorted, halves are left over or many spans run backwards.
      constexpr size_t kSpansForEachBackward = 10;
      std::vector<Link> backwards;
      for (const auto& [begin, end] : pairing.pairs) {
        if (trace.events[begin].start() - trace.events[end].start() >= trace.tick) backwards.push_back({begin, end});
      }
      if (2 * pairing.pairs.size() == events.size() &&
          backwards.size() <= 1 + pairing.pairs.size() / kSpansForEachBackward)
        by_time.written_backwards = std::move(backwards);
      pairing = std::move(by_time);
    }
  }
  return pairing;
}

// Each set of events with one key is paired by itself.
template <class KeyOf>
Pairing pair_apart(const Trace& trace, const std::vector<EventIndex>& events, const KeyOf& key_of) {
  const auto like_first = [&](EventIndex index) {
    return key_of(trace.events[index]) == key_of(trace.events[events[0]]);
  };
  if (std::ranges::all_of(events, like_first)) return pair_group(trace, events);
  std::map<std::invoke_result_t<KeyOf, Event>, std::vector<EventIndex>> groups;
  for (const EventIndex index : events) groups[key_of(trace.events[index])].push_back(index);
  Pairing all;
  for (auto& entry : groups) {
    const Pairing part = pair_group(trace, std::move(entry.second));
    all.pairs.insert(all.pairs.end(), part.pairs.begin(), part.pairs.end());
    all.flawless = all.flawless && part.flawless;
  }
  return all;
}

// The halves with one category and id. To Perfetto an id is global, and an end without a name closes any begin. But
// processes also count their ids each for itself, so the narrowest reading that leaves nothing over is taken.
Pairing pair_async(const Trace& trace, const std::vector<EventIndex>& halves) {
  Pairing best = pair_apart(trace, halves, [&](const Event& event) {
    return std::pair(std::string_view(trace.tracks[event.track].pid), event.label);
  });
  if (best.flawless) return best;
  const auto consider = [&](Pairing wider) {
    if (wider.pairs.size() > best.pairs.size() || (wider.flawless && !best.flawless)) best = std::move(wider);
  };
  consider(pair_apart(trace, halves, [](const Event& event) { return event.label; }));
  if (std::ranges::any_of(halves, [&](EventIndex half) { return name_of(trace, half).empty(); })) {
    consider(
        pair_apart(trace, halves, [&](const Event& event) { return std::string_view(trace.tracks[event.track].pid); }));
    consider(pair_group(trace, halves));
  }
  return best;
}

bool nests(const Trace& trace, const Pairing& pairing) {
  std::vector<Window> spans;
  spans.reserve(pairing.pairs.size());
  for (const auto& [begin, end] : pairing.pairs)
    spans.push_back({trace.events[begin].start(), trace.events[end].start()});
  std::ranges::sort(spans, {}, [](const Window& span) { return std::pair(span.begin, Time{} - span.end); });
  std::vector<Time> open;
  for (const Window& span : spans) {
    while (!open.empty() && open.back() <= span.begin) open.pop_back();
    if (!open.empty() && span.end > open.back()) return false;
    open.push_back(span.end);
  }
  return true;
}

// For a format whose events are in no set order, so that their times decide. File order still settles ties, and is
// taken where it has fewer flaws, as for a span that ends before it starts.
Pairing pair_unsorted(const Trace& trace, std::vector<EventIndex> events) {
  const auto start_of = [&](EventIndex index) { return trace.events[index].start(); };
  const auto flaws = [&](const Pairing& pairing) {
    const auto is_backwards = [&](const auto& pair) { return start_of(pair.second) < start_of(pair.first); };
    return std::ssize(events) - 2 * std::ssize(pairing.pairs) + std::ranges::count_if(pairing.pairs, is_backwards);
  };
  Pairing pairing = pair_in_order(trace, events);
  if (std::ranges::is_sorted(events, {}, start_of) || (pairing.flawless && nests(trace, pairing))) return pairing;
  std::ranges::stable_sort(events, {}, start_of);
  Pairing by_time = pair_in_order(trace, events);
  return flaws(by_time) <= flaws(pairing) ? std::move(by_time) : std::move(pairing);
}

void record(Trace& trace, const Pairing& pairing) {
  std::ranges::copy(pairing.written_backwards, std::back_inserter(trace.written_backwards));
  for (const auto& [begin, end] : pairing.pairs) {
    Event& span = trace.events[begin];
    span.set_duration(trace.events[end].start() - span.start());
    trace.halves.push_back({begin, end});
    span.paired = trace.events[end].paired = true;
  }
}

// One id may be used again, so a step or end goes with the latest start before it. Only a start that nothing follows
// can be that of ends before it, which makes a flow that runs backwards.
void link_group(Trace& trace, std::vector<EventIndex>& parts) {
  const auto is_start = [&](EventIndex part) { return trace.events[part].kind == EventKind::flow_start; };
  const auto ends_before_start = [&](EventIndex part, EventIndex next) {
    return is_start(next) == (trace.events[part].kind == EventKind::flow_end);
  };
  const bool whole_in_file_order = is_start(parts.front()) && trace.events[parts.back()].kind == EventKind::flow_end &&
                                   std::ranges::adjacent_find(parts, std::not_fn(ends_before_start)) == parts.end();
  if (!whole_in_file_order) {
    std::ranges::sort(parts, {},
                      [&](EventIndex part) { return std::tuple(trace.events[part].start(), !is_start(part), part); });
    if (is_start(parts.back()) && std::ranges::count_if(parts, is_start) == 1)
      std::rotate(parts.begin(), parts.end() - 1, parts.end());
  }
  EventIndex start = kNoEvent;
  for (const EventIndex part : parts) {
    if (is_start(part)) {
      start = part;
    } else if (start != kNoEvent) {
      trace.flows.push_back({start, part});
    }
  }
}

}  // namespace

void pair_spans(Trace& trace, const std::deque<IdentifiedEvent>& async_halves, bool unsorted) {
  std::vector<std::vector<EventIndex>> by_track(trace.tracks.size());
  EventIndex index = 0;
  size_t begins = 0;
  for (const Event& event : trace.events) {
    if (event.timed && (event.kind == EventKind::begin || event.kind == EventKind::end))
      by_track[event.track].push_back(index);
    begins += event.is_begin() ? 1 : 0;
    ++index;
  }
  trace.halves.reserve(begins);
  std::map<std::pair<std::uint32_t, std::string_view>, std::vector<EventIndex>> by_id;
  for (const IdentifiedEvent& half : async_halves)
    by_id[{half.id, trace.labels[trace.events[half.event].label].category}].push_back(half.event);
  for (auto& events : by_track) record(trace, (unsorted ? pair_unsorted : pair_group)(trace, std::move(events)));
  for (const auto& entry : by_id) record(trace, pair_async(trace, entry.second));
  std::ranges::sort(trace.halves, {}, &Link::from);
}

void link_flowing_spans(Trace& trace, std::vector<FlowingSpan> spans) {
  std::ranges::sort(spans, {}, [&](const FlowingSpan& span) {
    return std::tuple(span.id, trace.events[span.event].start(), span.in, span.event);
  });
  for (auto first = spans.begin(); first != spans.end();) {
    const auto last = std::find_if(first, spans.end(), [&](const FlowingSpan& span) { return span.id != first->id; });
    // As with flow events, only a sole start that nothing follows makes a flow that runs backwards.
    const FlowingSpan& latest = *(last - 1);
    const bool backwards = !latest.in && std::count_if(first, last, std::mem_fn(&FlowingSpan::out)) == 1;
    for (EventIndex from = backwards ? latest.event : kNoEvent; first != last; ++first) {
      if (first->in && from != kNoEvent) trace.span_flows.push_back({from, first->event});
      if (first->in && !first->out && from == kNoEvent) trace.unstarted_flows.push_back(first->event);
      if (first->out) from = first->event;
    }
  }
}

std::vector<IdentifiedEvent> link_flows(Trace& trace, std::deque<IdentifiedEvent> parts) {
  constexpr size_t kMostLoneOfLabel = 2000;
  std::vector<IdentifiedEvent> lone;
  std::vector<size_t> lone_of_label(trace.labels.size());
  const auto by_id = [](const IdentifiedEvent& part) { return std::pair(part.id, part.event); };
  if (!std::ranges::is_sorted(parts, {}, by_id)) std::ranges::sort(parts, {}, by_id);
  const auto label_of = [&](EventIndex part) { return trace.events[part].label; };
  std::vector<EventIndex> same_id;
  std::vector<EventIndex> group;
  trace.flows.reserve(parts.size() / 2);
  while (!parts.empty() && parts.front().id != IdentifiedEvent::kNoId) {
    same_id.clear();
    const std::uint32_t id = parts.front().id;
    for (; !parts.empty() && parts.front().id == id; parts.pop_front()) same_id.push_back(parts.front().event);
    if (same_id.size() == 2 &&
        label_of(same_id[0]) == label_of(same_id[1])) {  // by far the most are one start and one end
      if (trace.events[same_id[1]].kind == EventKind::flow_start) std::swap(same_id[0], same_id[1]);
      if (trace.events[same_id[0]].kind == EventKind::flow_start &&
          trace.events[same_id[1]].kind != EventKind::flow_start)
        trace.flows.push_back({same_id[0], same_id[1]});
      continue;
    }
    std::ranges::sort(same_id, {}, [&](EventIndex part) { return std::pair(label_of(part), part); });
    for (auto first = same_id.begin(); first != same_id.end(); first += std::ssize(group)) {
      group.assign(first, std::find_if(first, same_id.end(),
                                       [&](EventIndex part) { return label_of(part) != label_of(*first); }));
      link_group(trace, group);
      if (group.size() == 1 && ++lone_of_label[label_of(group[0])] <= kMostLoneOfLabel) lone.push_back({id, group[0]});
    }
  }
  return lone;
}

}  // namespace tracegold
