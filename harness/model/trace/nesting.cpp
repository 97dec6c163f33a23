#include "model/trace/nesting.hpp"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

namespace tracegold {
namespace {

bool is_nested(const Trace& trace, const Event& event) {
  return event.kind == EventKind::span || event.kind == EventKind::begin || event.kind == EventKind::instant ||
         event.kind == EventKind::counter || (event.kind == EventKind::sample && trace.tracks[event.track].sampled);
}

// Where the file states parents, they decide, and siblings may run at once. A span whose parent is not on this track
// is a root here.
void walk_by_parent(const Trace& trace, const std::vector<EventIndex>& track,
                    const std::function<void(EventIndex)>& enter, const std::function<void(EventIndex)>& leave) {
  std::unordered_map<EventIndex, std::vector<EventIndex>> children;
  for (const EventIndex event : track) children[event];
  std::vector<EventIndex> roots;
  for (const EventIndex event : track) {
    const auto siblings = children.find(trace.parents[event]);
    (siblings == children.end() ? roots : siblings->second).push_back(event);
  }
  roots.insert(roots.end(), track.begin(), track.end());  // for those whose parents form a cycle
  std::unordered_set<EventIndex> entered;
  std::vector<std::pair<EventIndex, size_t>> open;  // with the number of children that are done
  const auto visit = [&](EventIndex event) {
    if (!entered.insert(event).second) return;
    enter(event);
    open.emplace_back(event, 0);
  };
  for (const EventIndex root : roots) {
    for (visit(root); !open.empty();) {
      const std::vector<EventIndex>& below = children[open.back().first];
      if (open.back().second < below.size()) {
        visit(below[open.back().second++]);
      } else {
        leave(open.back().first);
        open.pop_back();
      }
    }
  }
}

// What one pass in file order learns of a track.
struct TrackSurvey {
  Time latest_start;
  bool has_complete_events = false;
  std::vector<std::uint32_t> setbacks;  // positions of the events that start no later than the one before
};

void sort_parents_first(const Trace& trace, FileOrder order, const std::vector<std::uint32_t>& setbacks,
                        std::vector<EventIndex>& track) {
  const auto before = [&](EventIndex a, EventIndex b) {
    const Event& first = trace.events[a];
    const Event& second = trace.events[b];
    if (first.start() != second.start()) return first.start() < second.start();
    if (order != FileOrder::parents_first && first.duration() != second.duration()) {
      return first.duration() > second.duration();
    }
    return order == FileOrder::children_first && first.duration() > Time{} ? a > b : a < b;
  };
  // Profilers write a few sorted runs, such as the operators and then the launches, so those are merged pairwise.
  std::vector<std::vector<EventIndex>::iterator> runs{track.begin()};
  for (const std::uint32_t position : setbacks) {
    if (before(track[position], track[position - 1])) runs.push_back(track.begin() + position);
  }
  const auto start_of = [&](size_t run) { return run < runs.size() ? runs[run] : track.end(); };
  for (size_t width = 1; width < runs.size(); width *= 2) {
    for (size_t run = 0; run + width < runs.size(); run += 2 * width) {
      // Often only the few spans where two runs meet are out of order.
      const auto middle = runs[run + width];
      std::inplace_merge(std::upper_bound(runs[run], middle, *middle, before), middle,
                         std::lower_bound(middle, start_of(run + 2 * width), *(middle - 1), before), before);
    }
  }
}

// Whether `inner`, which events_by_track puts after `outer`, starts while that is open.
bool starts_inside(const Trace& trace, FileOrder order, EventIndex outer, EventIndex inner) {
  const Event& parent = trace.events[outer];
  const Event& child = trace.events[inner];
  if (!parent.is_span()) return false;
  if (child.start() != parent.end()) return child.start() < parent.end();
  if (child.duration() > Time{}) return false;
  if (parent.kind == EventKind::begin) return inner > outer && inner < end_of(trace, outer);
  return order == FileOrder::children_first && inner < outer && parent.duration() > Time{};
}

}  // namespace

std::vector<std::vector<EventIndex>> events_by_track(const Trace& trace, FileOrder order,
                                                     const std::function<bool(const Event&)>& wanted) {
  std::vector<std::vector<EventIndex>> tracks(trace.tracks.size());
  std::vector<TrackSurvey> surveys(tracks.size());
  EventIndex index = 0;
  for (const Event& event : trace.events) {
    if (event.timed && is_nested(trace, event) && wanted(event)) {
      std::vector<EventIndex>& track = tracks[event.track];
      TrackSurvey& survey = surveys[event.track];
      if (!track.empty() && event.start() <= survey.latest_start)
        survey.setbacks.push_back(static_cast<std::uint32_t>(track.size()));
      survey.latest_start = event.start();
      if (event.kind == EventKind::span) survey.has_complete_events = true;
      track.push_back(index);
    }
    ++index;
  }
  for (size_t i = 0; i < tracks.size(); ++i) {
    sort_parents_first(trace, surveys[i].has_complete_events ? order : FileOrder::parents_first, surveys[i].setbacks,
                       tracks[i]);
  }
  return tracks;
}

void walk_nested(const Trace& trace, FileOrder order, const std::vector<EventIndex>& track,
                 const std::function<void(EventIndex)>& enter, const std::function<void(EventIndex)>& leave,
                 std::optional<Time> overhang) {
  if (!trace.parents.empty()) return walk_by_parent(trace, track, enter, leave);
  const auto holds = [&](EventIndex outer, EventIndex inner) {
    return starts_inside(trace, order, outer, inner) &&
           (!overhang || trace.events[inner].end() - trace.events[outer].end() <= *overhang);
  };
  std::vector<EventIndex> open;
  for (const EventIndex event : track) {
    for (; !open.empty() && !holds(open.back(), event); open.pop_back()) leave(open.back());
    open.push_back(event);
    enter(event);
  }
  for (; !open.empty(); open.pop_back()) leave(open.back());
}

}  // namespace tracegold
