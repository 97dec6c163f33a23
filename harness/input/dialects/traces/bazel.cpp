// bazel --profile: times count from when the server got the command, so the client's launch is before zero.
#include "input/dialects/describe.hpp"

namespace tracegold::dialect::bazel {
namespace {

Confidence recognise(const Profile& profile) {
  if (!is_trace(profile)) return Confidence::none;
  const bool says_so =
      has_key(profile, "otherData") && find(member(*profile.document->tree, "otherData"), "output_base") != nullptr;
  return std::max(
      certain_if(says_so),
      likely_if(has_label(profile, [](const Label& label) { return label.category == "build phase marker"; })));
}

void describe(Profile& profile) {
  // A slim profile has one span from the first to the last of a run of short events, across whatever else is there.
  static const Pattern merged(R"(merged \d+ events)");
  set_span_roles(profile, [](const Label& label, SpanRole& role) {
    if (merged.matches_all_of(label.name)) role.kind = SpanKind::total;
    // A remote executor reports these phases by its own clock, and Bazel lays them over the thread that waited.
    if (label.category.starts_with("Remote execution ")) role.nests = Nests::loosely;
    role.source = role.ends_freely() ? 1 : 0;
  });
  // The critical path is put together afterwards, of actions that ran on other threads.
  for (size_t i = 0; i < profile.trace->tracks.size(); ++i)
    profile.roles.trace.async_tracks[i] = profile.trace->tracks[i].name == "Critical Path";
  profile.roles.shape.racy_events = {merged, Pattern("(?:minor|major) GC")};
  vary_keys(profile, kUnsteady, {"build_id", "output_base", "date", "profile_start_ts"});
}

}  // namespace

Dialect entry() { return {.name = "bazel", .recognise = recognise, .describe = describe, .can_describe = is_trace}; }

}  // namespace tracegold::dialect::bazel
