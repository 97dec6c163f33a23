// clang -ftime-trace. Many events last no time at all, so only their order in the file is stable, not their nesting.
#include "input/dialects/describe.hpp"

namespace tracegold::dialect::clang_time_trace {
namespace {

Confidence recognise(const Profile& profile) {
  return certain_if((is_trace(profile) && has_key(profile, "beginningOfTime")) ||
                    has_label(profile, [](const Label& label) { return label.name == "Total ExecuteCompiler"; }));
}

void describe(Profile& profile) {
  TraceRoles& roles = profile.roles.trace;
  const auto origin = parse_time(member(*profile.document->tree, "beginningOfTime").text, Unit::us);
  roles.clock = origin ? Clock::system : Clock::relative;
  roles.origin = origin.value_or(Time{});
  roles.order = FileOrder::children_first;
  roles.session = window_of(*profile.trace, [](const Label& label) { return label.name == "ExecuteCompiler"; });
  set_span_roles(profile, [](const Label& label, SpanRole& role) {
    if (label.name.starts_with("Total ")) role.kind = SpanKind::total;
  });
  profile.roles.shape.arrangement = Arrangement::list;
  vary_keys(profile, kVarying, {"avg ms"});
}

}  // namespace

Dialect entry() { return {"clang", recognise, describe, is_trace}; }

}  // namespace tracegold::dialect::clang_time_trace
