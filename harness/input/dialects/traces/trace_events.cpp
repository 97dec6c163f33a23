// Chrome trace events of no known profiler. Names give away what runs on a device.
#include <set>

#include "input/dialects/describe.hpp"
#include "input/dialects/guess/json_guess.hpp"

namespace tracegold::dialect::trace_events {
namespace {

void describe(Profile& profile) {
  static const Pattern device_work("(?i)kernel|gpu|device|memcpy|memset");
  // Names such as "app --disable-gpu" and "stream reader" are the host's, so a device's has its number or little else.
  static const Pattern device(
      R"((?i)^/device:|^(?:(?:cuda|hip|gpu|default) )?(?:gpu|tpu|device|stream|gpu queue)$|(?:^|[ /(])(?:gpu|tpu|device|stream)[ :#]*\d)");

  TraceRoles& roles = profile.roles.trace;
  bool has_device = false;
  set_span_roles(profile, [&](const Label& label, SpanRole& role) {
    // A launch counts only where a host event has the correlation id of a device event.
    role.gpu = device_work.found_in(label.category) ? GpuRole::work : GpuRole::launch;
    role.tabulated = true;
    has_device = has_device || role.is_launched();
  });
  for (size_t i = 0; i < roles.device_tracks.size(); ++i) {
    const Track& track = profile.trace->tracks[i];
    roles.device_tracks[i] =
        device.found_in(track.name) || device.found_in(track.tid) || device.found_in(track.process_name);
    has_device = has_device || roles.device_tracks[i];
  }
  roles.subject = kUnknownSubject;
  profile.roles.assumptions.emplace_back(kClockNotKnown);
  if (has_device) profile.roles.assumptions.emplace_back("categories and tracks named like a device are on one");
  roles.correlation_key = "correlation";
  vary_keys(profile, kVarying, {roles.correlation_key});
  guess_varying_keys(profile);
}

}  // namespace

Dialect entry() {
  const auto recognise = [](const Profile& profile) {
    return is_trace(profile) ? Confidence::fallback : Confidence::none;
  };
  return {.name = "trace-events",
          .recognise = recognise,
          .describe = describe,
          .argument_keys = {"correlation"},
          .knows = Knows::trace_format};
}

}  // namespace tracegold::dialect::trace_events
