// Perfetto's track events, from its SDK, from Chromium, or from a program that writes the packets itself.
#include "input/dialects/describe.hpp"

namespace tracegold::dialect::perfetto {
namespace {

Confidence recognise(const Profile& profile) { return certain_if(is_trace(profile) && has_key(profile, "perfetto")); }

void describe(Profile& profile) {
  dialect_named("trace-events").describe(profile);  // the events are the program's own, and can be anything
  const Value& session = member(*profile.document->tree, "perfetto");
  TraceRoles& roles = profile.roles.trace;
  for (const auto& [key, clock] : {std::pair{"to_monotonic_ns", Clock::steady}, {"to_realtime_ns", Clock::system}}) {
    const auto offset = parse_time(member(session, key).text, Unit::ns);
    if (!offset) continue;
    roles.clock = clock;
    roles.origin = *offset;
    std::erase(profile.roles.assumptions, kClockNotKnown);
    break;
  }
  // The service starts and stops a recording while the program runs. A program that writes its own trace has no excuse.
  if (member(session, "by_service").text == "true" || member(session, "lost_packets").text == "true")
    roles.recording = Recording::cut_at_edges;
  vary_keys(profile, kRenumbered, {"flow_ids", "terminating_flow_ids"});
  // A track that is in a process and is no thread holds work that may outlast the session.
  for (size_t i = 0; i < roles.async_tracks.size(); ++i) {
    const Track& track = profile.trace->tracks[i];
    roles.async_tracks[i] = !track.pid.empty() && track.tid.starts_with('#');
  }
}

}  // namespace

Dialect entry() { return {.name = "perfetto", .recognise = recognise, .describe = describe}; }

}  // namespace tracegold::dialect::perfetto
