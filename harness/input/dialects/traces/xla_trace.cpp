// The profiler that TensorFlow and JAX share, in its two forms: XPlane protobuf and JAX's trace JSON.
#include <algorithm>

#include "input/dialects/describe.hpp"

namespace tracegold::dialect {
namespace {

void describe_events(Profile& profile) {
  const Trace& trace = *profile.trace;
  TraceRoles& roles = profile.roles.trace;
  set_span_roles(profile, [](const Label& label, SpanRole& role) {
    if (label.category == "aggregate") role.kind = SpanKind::total;
    role.gpu = GpuRole::by_track;  // it counts only where a host event has the correlation id of a device event
    // Python frames and driver calls share a line with annotations, and cross them.
    if (label.name.starts_with('$')) role.source = 1;
    if (label.name.starts_with("cu") || label.name.starts_with("hip")) role.source = 2;
  });
  for (size_t i = 0; i < trace.tracks.size(); ++i) {
    const Track& track = trace.tracks[i];
    roles.device_tracks[i] = track.process_name.starts_with("/device:");
    roles.async_tracks[i] = track.name.starts_with("Async ");
  }
  for (const Event& event : trace.events) {
    if (roles.device_tracks[event.track]) roles.labels[event.label].early = true;
  }
  roles.correlation_key = "correlation_id";
  ShapeRoles& shape = profile.roles.shape;
  shape.arrangement = Arrangement::counts;  // which worker runs an operation is a race
  vary_keys(profile, {InShape::masked, InExact::renumbered},
            {"id", "_p", "_c", "run_id", "correlation_id", "flow", "program_id"});
  vary_keys(profile, kVarying, {"device_offset_ps", "device_duration_ps"});
  // tf.data's ids, and the readings of its autotuner.
  vary_keys(profile, kVarying, {"parent_id", "element_id", "max_buffered_megabytes", "model_input_time"});
  vary_keys(profile, kUnsteady, {"ram_budget_megabytes", "ram_usage_megabytes", "mem_bw_used_megabytes_per_sec"});
  shape.joins = {{"correlation_id"}};
  vary_keys(profile, kRenumbered, {"parent_id", "element_id", "display_id"});
  shape.racy_events = {Pattern("ThreadpoolListener::.*"), Pattern("CommonPjRtBuffer::Await")};
}

void describe_xplane(Profile& profile) {
  describe_events(profile);
  const Value& environment = member(*profile.document->tree, "xplane");
  const auto start = parse_time(member(environment, "profile_start_time").text, Unit::ns);
  const auto stop = parse_time(member(environment, "profile_stop_time").text, Unit::ns);
  if (!start || !stop) return;
  // The schema calls for Unix times, but a session subtracts its start before it saves.
  std::ptrdiff_t votes_for_unix = 0;
  for (const Event& event : profile.trace->events) {
    if (event.timed) votes_for_unix += event.start() > *start / 2 ? 1 : -1;
  }
  TraceRoles& roles = profile.roles.trace;
  roles.clock = Clock::system;
  roles.origin = votes_for_unix > 0 ? Time{} : *start;
  roles.session = Window{*start - roles.origin, *stop - roles.origin};
}

Confidence is_jax(const Profile& profile) {
  const auto is_host = [](const Track& track) { return track.process_name.ends_with("/host:CPU"); };
  return certain_if(is_trace(profile) && std::ranges::any_of(profile.trace->tracks, is_host));
}

void describe_jax(Profile& profile) {
  describe_events(profile);
  profile.roles.trace.clock = Clock::relative;
}

}  // namespace

namespace xplane {
Dialect entry() {
  return {"xplane", [](const Profile& profile) { return certain_if(is_trace(profile) && has_key(profile, "xplane")); },
          describe_xplane};
}
}  // namespace xplane

namespace jax {
Dialect entry() { return {"jax", is_jax, describe_jax, is_trace, {}, {"correlation_id"}}; }
}  // namespace jax

}  // namespace tracegold::dialect
