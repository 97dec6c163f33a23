// VizTracer. Its clock has changed between releases, so none is declared.
#include "input/dialects/describe.hpp"

namespace tracegold::dialect::viztracer {
namespace {

void describe(Profile& profile) {
  profile.roles.trace.order = FileOrder::children_first;
  // What a user logs with log_event is written apart from the calls, and may cross them.
  set_span_roles(profile, [](const Label& label, SpanRole& role) {
    role.source = label.category == "fee" || label.category == "FEE" ? 0 : 1;
  });
  const Value& overflow = member(member(*profile.document->tree, "viztracer_metadata"), "overflow");
  if (overflow.text == "true") {
    profile.roles.faults.push_back(warning(Rule::trace_incomplete, {"/viztracer_metadata/overflow", overflow.line},
                                           "The profiler's buffer overflowed, so the earliest events are lost."));
  }
}

}  // namespace

Dialect entry() {
  return {
      "viztracer",
      [](const Profile& profile) { return certain_if(is_trace(profile) && has_key(profile, "viztracer_metadata")); },
      describe, is_trace};
}

}  // namespace tracegold::dialect::viztracer
