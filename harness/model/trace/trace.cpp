#include "model/trace/trace.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text/quoting.hpp"
#include "base/text/strings.hpp"

namespace tracegold {

void Event::set_duration(Time time) {
  duration_ = static_cast<std::int64_t>(std::clamp(time, Time{} - kLongest, kLongest).ps);
}

EventIndex end_of(const Trace& trace, EventIndex begin) {
  return std::ranges::lower_bound(trace.halves, begin, {}, &Link::from)->to;
}

Place place_of(const Trace& trace, const Oddity& oddity) {
  Place place = place_of(trace, oddity.event);
  if (oddity.field == Oddity::Field::argument) place.path = child_path(place.path, trace.keys.arguments);
  if (!oddity.key.empty()) place.path = child_path(place.path, oddity.key);
  return place;
}

Place place_of(const Trace& trace, EventIndex event) {
  if (!trace.event_paths.empty()) return {trace.event_paths[event], trace.events[event].line};
  return {fmt::format("{}/{}", trace.path, event), trace.events[event].line};
}

const std::string& name_of(const Trace& trace, EventIndex event) {
  return trace.labels[trace.events[event].label].name;
}

std::string spell(const Track& track) {
  if (!trim(track.name).empty()) return std::string(trim(track.name));
  const std::string owner = spell_owner(track);
  return owner.empty() ? "unnamed track" : owner;
}

// Rows of a table have no process, and may have no thread.
std::string spell_owner(const Track& track) {
  std::vector<std::string> parts;
  if (!track.process_labels.empty()) parts.push_back(abridge(track.process_labels));
  if (!track.pid.empty()) parts.push_back("process " + abridge(track.pid));
  if (!track.tid.empty()) parts.push_back("thread " + abridge(track.tid));
  return join(parts, ", ");
}

std::string spell_among(const Trace& trace, const Track& track) {
  constexpr size_t kLongestName = 60;
  const std::string name = spell(track);
  const auto namesakes = std::ranges::count_if(trace.tracks, [&](const Track& other) { return spell(other) == name; });
  return abridge(name, kLongestName) + (namesakes > 1 ? fmt::format(" ({})", spell_owner(track)) : "");
}

Timeline::Mark mark_of(const Trace& trace, EventIndex event, bool at_fault) {
  const Event& at = trace.events[event];

  const Track& track = trace.tracks[at.track];
  std::string process = abridge(track.process_name);
  if (!trim(track.name).empty()) process = spell_owner(track) + (process.empty() ? "" : " (" + process + ")");
  return {abridge(spell(track)),
          abridge(name_of(trace, event)),
          at.covered(),
          at_fault,
          std::move(process),
          at.track,
          event};
}

}  // namespace tracegold
