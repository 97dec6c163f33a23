// The JSON of JFR, the Firefox Profiler, OpenTelemetry, stackprof, pyinstrument and Scalene. Their formats give the
// measures and the clocks.
#include "input/dialects/describe.hpp"
#include "input/dialects/guess/json_guess.hpp"
#include "input/dialects/stacks/frame_names.hpp"
#include "model/stacks/call_graph_notes.hpp"

namespace tracegold::dialect::samplers {
namespace {

Confidence recognise(const Profile& profile) {
  return certain_if(is_one_of(profile.document->format, {"jfr", "firefox", "gecko", "otlp-profiles", "stackprof",
                                                         "pyinstrument", "scalene", "gprof2dot"}));
}

// A program marks what it likes, so spans overlap, and those at the ends of a recording have lost a half.
void describe_events(Profile& profile) {
  TraceRoles& roles = profile.roles.trace;
  roles.spans_from = SpansFrom::anywhere;
  roles.recording = Recording::cut_at_edges;
  roles.async_tracks.assign(roles.async_tracks.size(), true);
  guess_varying_keys(profile);
}

void describe_stacks(Profile& profile) {
  // Gecko writes a function's place after its name.
  if (profile.document->format == "gecko") name_functions(profile, function_in_frame);
  // These are Gecko's root, and what pyinstrument calls a function's own time.
  for (std::string& name : profile.roles.stacks.names) {
    if (is_one_of(name, {"(root)", "[self]"})) name.clear();
  }
  name_by_binary(profile, [](std::string_view name) { return name.starts_with("0x"); });
  profile.roles.stacks.complete =
      profile.document->format != "scalene" && find_note(*profile.document->calls, "truncated stacks") == nullptr;
  profile.roles.shape.unstable = "it is sampled, so functions come and go";
}

void describe(Profile& profile) {
  if (profile.trace) describe_events(profile);
  if (profile.document->calls) describe_stacks(profile);
}

}  // namespace

Dialect entry() { return {.name = "samplers", .recognise = recognise, .describe = describe}; }

}  // namespace tracegold::dialect::samplers
