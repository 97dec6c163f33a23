// ONNX Runtime's profile: a bare array, in whole microseconds from the start of the session.
#include "dialects/describe.hpp"

namespace tracegold::dialect {
namespace {

bool recognise(const Profile& profile) {
  return has_label(profile, [](const Label& label) {
    return (label.category == "Session" && is_one_of(label.name, {"session_initialization", "model_run"})) ||
           (label.category == "Node" && label.name.ends_with("_kernel_time"));
  });
}

void describe(Profile& profile) {
  profile.trace_roles.clock = Clock::relative;
  profile.trace_roles.order = FileOrder::children_first;
  set_span_roles(profile, [](const Label& label, SpanRole& role) { role.device = label.category == "Kernel"; });
  profile.shape_roles.varying_keys = {"thread_scheduling_stats"};
}

}  // namespace

Dialect onnxruntime() { return {"onnxruntime", recognise, describe, is_trace}; }

}  // namespace tracegold::dialect
