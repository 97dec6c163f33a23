// The databases of Nsight Systems, rocmProfileData and rocprofv3, whose format gives them all the same categories.
#include <algorithm>

#include "base/text/strings.hpp"
#include "input/dialects/describe.hpp"

namespace tracegold::dialect::gpu_database {
namespace {

// Each is recorded by another party, and nests only with its own kind.
enum Source : std::uint8_t { kAnnotations, kRuntime, kDriver };

bool is_runtime_call(const Label& label) { return is_one_of(label.category, {"cuda_runtime", "hip_runtime"}); }
bool is_driver_call(const Label& label) { return is_one_of(label.category, {"cuda_driver", "hsa_driver"}); }

GpuRole gpu_role_of(const Label& label) {
  if (label.category == "kernel") return GpuRole::kernel;
  if (is_one_of(label.category, {"gpu_memcpy", "gpu_memset", "gpu_graph"})) return GpuRole::work;
  if (!is_runtime_call(label)) return is_driver_call(label) ? GpuRole::launch : GpuRole::none;
  if (label.name.ends_with("DeviceSynchronize")) return GpuRole::barrier;
  return contains(label.name, "Launch") && contains(label.name, "Kernel") ? GpuRole::kernel_launch : GpuRole::launch;
}

void describe_span(const Label& label, SpanRole& role) {
  role.gpu = gpu_role_of(label);
  role.runs_on = role.is_launched() || label.category.starts_with("gpu_") ? RunsOn::device : RunsOn::host;
  role.source = is_runtime_call(label) ? kRuntime : kAnnotations;
  if (is_driver_call(label)) role.source = kDriver;
  if (role.gpu == GpuRole::none) role.nests = label.category == "user_annotation" ? Nests::loosely : Nests::never;
  if (label.category == "overhead") role.kind = SpanKind::bookkeeping;
}

// Whether a call to launch a kernel may have none that bears its id.
bool may_hide_kernels(const Profile& profile) {
  const bool is_optional = has_label(profile, [](const Label& label) { return label.category == "hip_runtime"; }) &&
                           !has_label(profile, [](const Label& label) { return label.category == "kernel"; });
  return is_optional || has_label(profile, [](const Label& label) {
           return contains(label.name, "StreamBeginCapture") || label.category == "hsa_driver";
         });
}

// How often the tool flushes its buffers is a race.
void leave_out_overhead(Profile& profile) {
  constexpr size_t kMostNames = 64;  // each is tried on every event, and a tool has about ten
  constexpr size_t kLongestName = 200;
  std::vector<Pattern>& racy = profile.roles.shape.racy_events;
  for (const Label& label : profile.trace->labels) {
    if (label.category == "overhead" && racy.size() < kMostNames && label.name.size() <= kLongestName)
      racy.emplace_back(literal_expression(label.name));
  }
}

void describe(Profile& profile) {
  const Trace& trace = *profile.trace;
  TraceRoles& roles = profile.roles.trace;
  set_span_roles(profile, describe_span);
  if (may_hide_kernels(profile)) {
    for (SpanRole& role : roles.labels) {
      if (role.gpu == GpuRole::kernel_launch) role.gpu = GpuRole::launch;
    }
  }
  for (const Event& event : trace.events) {
    if (!event.timed) continue;
    // The format gives spans that need not nest a track that is named after their category.
    roles.async_tracks[event.track] = trace.tracks[event.track].tid.ends_with(" " + trace.labels[event.label].category);
    roles.device_tracks[event.track] = roles.labels[event.label].is_on_device();
  }
  // A whole program is recorded, and it may leave the GPU alone for minutes.
  if (const auto all = window_of(trace, [](const Label&) { return true; }); all && length_of(*all) < kDay)
    roles.spans_from = SpansFrom::anywhere;
  roles.correlation_key = "correlation";

  profile.roles.shape.joins = {{"correlation"}};
  profile.roles.shape.rewrites.push_back({Pattern(R"(, (?:op_id|seq) = (\d+))"), "*"});  // of PyTorch's emit_nvtx
  leave_out_overhead(profile);
  vary_keys(profile, {InShape::implied}, {"correlation"});
  vary_keys(profile, kVarying,
            {"parameters", "virtualAddress", "graphId", "graphExecId", "graphNodeId", "graph_exec_id", "graph_node_id",
             "srcContextId", "dstContextId", "localMemoryTotal", "qmdBulkReleaseDone", "qmdPreexitDone",
             "qmdLastCtaDone", "requestHandle", "commHandle"});
}

}  // namespace

Dialect entry() {
  return {
      .name = "gpu-database",
      .recognise =
          [](const Profile& profile) { return certain_if(is_trace(profile) && profile.document->format == "sqlite"); },
      .describe = describe,
      .argument_keys = {"correlation"}};
}

}  // namespace tracegold::dialect::gpu_database
