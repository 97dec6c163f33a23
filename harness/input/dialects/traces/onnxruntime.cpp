// ONNX Runtime's profile: a bare array, in whole microseconds from the start of the session.
#include "input/dialects/describe.hpp"

namespace tracegold::dialect::onnxruntime {
namespace {

Confidence recognise(const Profile& profile) {
  const bool has_session = has_label(profile, [](const Label& label) {
    return label.category == "Session" && is_one_of(label.name, {"session_initialization", "model_run"});
  });
  const auto is_node = [](const Label& label) {
    return label.category == "Node" && label.name.ends_with("_kernel_time");
  };
  return std::max(likely_if(has_session), by_share_of_events(profile, is_node));
}

void describe(Profile& profile) {
  profile.roles.trace.clock = Clock::relative;
  profile.roles.trace.order = FileOrder::children_first;
  profile.roles.trace.launcher_key = "parent_name";
  set_span_roles(profile, [](const Label& label, SpanRole& role) {
    if (label.category == "Kernel") role.runs_on = RunsOn::device;
  });
  vary_keys(profile, kUnsteady, {"thread_scheduling_stats"});
}

}  // namespace

Dialect entry() { return {"onnxruntime", recognise, describe, is_trace, {}, {"parent_name"}}; }

}  // namespace tracegold::dialect::onnxruntime
