// uftrace dump --chrome: a begin and an end for each call.
#include "base/text/strings.hpp"
#include "input/dialects/describe.hpp"

namespace tracegold::dialect::uftrace {
namespace {

Confidence recognise(const Profile& profile) {
  return certain_if(is_trace(profile) && has_key(profile, "metadata") &&
                    member(member(*profile.document->tree, "metadata"), "version").text.starts_with("uftrace "));
}

void describe(Profile& profile) {
  const bool default_clock =
      has_key(profile, "metadata") &&
      !contains(member(member(*profile.document->tree, "metadata"), "command_line").text, "--clock");
  if (default_clock) profile.roles.trace.clock = Clock::steady;
  profile.roles.trace.order = FileOrder::parents_first;
  profile.roles.trace.subject = kUnknownSubject;
  set_span_roles(profile, [](const Label& /*label*/, SpanRole& role) { role.tabulated = true; });
  ShapeRoles& shape = profile.roles.shape;
  shape.racy_events = {Pattern("linux:.*")};  // the scheduler's
  shape.rewrites = {{Pattern(R"(^\[(\d+)\] )"), "<id>"}};
  vary_keys(profile, kUnsteady, {"recorded_time", "command_line"});
}

}  // namespace

Dialect entry() { return {.name = "uftrace", .recognise = recognise, .describe = describe, .can_describe = is_trace}; }

}  // namespace tracegold::dialect::uftrace
