// Chrome trace events of no known profiler. Names give away what runs on a device.
#include <set>

#include "dialects/describe.hpp"
#include "dialects/header_guess.hpp"

namespace tracegold::dialect {
namespace {

// Arguments that are plainly times, rates or addresses. A bare "max" is as likely to be an operator's argument.
std::vector<std::string> guess_varying_keys(const Trace& trace) {
  static const Pattern bare("(?i)min|max|mean|avg|sum|total|self|start|end|begin|stop|rank|samples|iterations");
  std::set<std::string> keys{"correlation"};
  for (const PackedValue& arguments : trace.arguments) {
    for (const Value& argument : arguments.unpack().items) keys.insert(argument.key);
  }
  std::erase_if(keys, [](const std::string& key) {
    return key != "correlation" && (!guess_header(key).varies || bare.matches_all_of(key));
  });
  return {keys.begin(), keys.end()};
}

void describe(Profile& profile) {
  static const Pattern device_work("(?i)kernel|gpu|device|memcpy|memset");
  static const Pattern device_track(R"((?i)\b(?:gpu|tpu|device|stream|async))");
  TraceRoles& roles = profile.trace_roles;
  bool has_device = false;
  set_span_roles(profile, [&](const Label& label, SpanRole& role) {
    role.device = role.launched = device_work.found_in(label.category);
    role.launch = !role.device;  // it counts only where a host event has the correlation id of a device event
    role.tabulated = true;
    has_device = has_device || role.device;
  });
  for (size_t i = 0; i < roles.device_tracks.size(); ++i) {
    const Track& track = profile.trace->tracks[i];
    roles.device_tracks[i] = device_track.found_in(track.name + " " + track.process_name + " " + track.tid);
    has_device = has_device || roles.device_tracks[i];
  }
  roles.subject = kUnknownSubject;
  profile.assumptions.emplace_back("the clock is not known");
  if (has_device) profile.assumptions.emplace_back("categories and tracks named like a device are on one");
  profile.shape_roles.varying_keys = guess_varying_keys(*profile.trace);
}

}  // namespace

Dialect trace_events() { return {"trace-events", is_trace, describe}; }

}  // namespace tracegold::dialect
