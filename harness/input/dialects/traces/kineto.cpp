// Traces of PyTorch's profiler: Kineto on NVIDIA, AMD, MTIA or the CPU alone, and the legacy bare array.
#include <algorithm>
#include <set>

#include "base/text/strings.hpp"
#include "input/dialects/describe.hpp"

namespace tracegold::dialect::kineto {
namespace {

bool is_legacy(const Profile& profile) {
  return std::ranges::any_of(profile.trace->tracks, [](const Track& track) { return track.pid == "CPU functions"; });
}

bool is_session(const Label& label) { return label.name.starts_with("PyTorch Profiler ("); }

bool says_so(const Profile& profile) {
  return (has_key(profile, "schemaVersion") && has_key(profile, "deviceProperties")) || is_legacy(profile) ||
         has_label(profile, is_session);
}

// Other profilers record CUDA's calls too, under the same category.
Confidence recognise(const Profile& profile) {
  if (!is_trace(profile)) return Confidence::none;
  if (says_so(profile)) return Confidence::certain;
  if (!has_label(profile, [](const Label& label) { return is_one_of(label.category, {"cpu_op", "cuda_runtime"}); }))
    return Confidence::none;
  return by_share_of_events(profile, [](const Label& label) {
    return is_one_of(label.category,
                     {"cpu_op", "cuda_runtime", "user_annotation", "python_function", "gpu_memcpy", "gpu_memset"});
  });
}

bool marks_session(const Label& label) {
  return label.category == "Trace" || label.name == "Record Window End" || label.name.starts_with("Iteration Start: ");
}

// Operators, Python frames and driver calls are recorded by three different parties, and nest only among themselves.
enum Source : std::uint8_t { kOperators, kPython, kRuntime, kOther, kForeign };

SpanKind kind_of(const Label& label) {
  if (label.category == "python_function") return SpanKind::frame;
  if (marks_session(label)) return SpanKind::bookkeeping;
  if (label.name == "[memory]" && is_one_of(label.category, {"cpu_instant_event", ""})) return SpanKind::allocation;
  return label.category == "cuda_sync" && label.name == "Context Sync" ? SpanKind::barrier_mark : SpanKind::ordinary;
}

bool is_gpu_call(const Label& label) { return is_one_of(label.category, {"cuda_runtime", "cuda_driver", "Runtime"}); }

// The calls of other back ends launch work too, but are not known to nest.
bool is_known_call(const Label& label) {
  return is_gpu_call(label) || is_one_of(label.category, {"xpu_runtime", "mtia_runtime"});
}

GpuRole gpu_role_of(const Label& label) {
  const std::string& category = label.category;
  if (is_one_of(category, {"kernel", "Kernel"})) return GpuRole::kernel;
  if (is_one_of(category, {"gpu_memcpy", "Memcpy", "gpu_memset", "Memset", "mtia_ccp_events"})) return GpuRole::work;
  if (!is_known_call(label) && !category.ends_with("_runtime") && !category.ends_with("_driver")) return GpuRole::none;
  if (is_known_call(label) && label.name.ends_with("DeviceSynchronize")) return GpuRole::barrier;
  if (is_gpu_call(label) && contains(label.name, "Launch") && contains(label.name, "Kernel"))
    return GpuRole::kernel_launch;
  return contains(label.name, "EventRecord") ? GpuRole::event_record : GpuRole::launch;
}

void describe_span(const Label& label, SpanRole& role) {
  const std::string& category = label.category;
  role.kind = kind_of(label);
  role.gpu = gpu_role_of(label);
  role.flow_ends = category == "fwdbwd" ? FlowEnds::whole : FlowEnds::loose;
  role.early = category.starts_with("mtia_");
  role.tabulated = is_one_of(category, {"cpu_op", "Operator", "user_annotation", ""}) && !marks_session(label);
  if (is_gpu_call(label) ||
      is_one_of(category, {"python_function", "cpu_op", "Operator", "user_annotation", "cpu_instant_event"}))
    role.runs_on = RunsOn::host;
  if (role.early || category.starts_with("gpu_") || is_one_of(category, {"cuda_sync", "cuda_profiler_range"}))
    role.runs_on = RunsOn::device;
  role.source = role.tabulated ? kOperators : kOther;
  if (role.kind == SpanKind::frame) role.source = kPython;
  if (is_known_call(label)) role.source = kRuntime;
  // A user may open an annotation in one hook and close it in another, or step the profiler inside one.
  if (role.source == kOther || category == "user_annotation" || label.name.starts_with("ProfilerStep#"))
    role.nests = Nests::loosely;
  if (is_gpu_call(label)) role.nests = Nests::in_caller;
  if (category == "cuda_sync") role.nests = Nests::never;  // drawn on the stream, but timed by the host's call
}

// Where only some categories point to Kineto, the rest may be another writer's, and get none of its excuses.
void describe_foreign_span(const Label& label, SpanRole& role) {
  const bool is_known = role.runs_on != RunsOn::unknown || role.gpu != GpuRole::none || !role.is_activity() ||
                        is_one_of(label.category, {"overhead", "collective_comm", "ac2g", "fwdbwd"});
  if (is_known || role.source != kOther) return;
  role.nests = Nests::strictly;
  role.source = kForeign;
}

bool has_one_session(const Trace& trace) {
  std::vector<bool> sessions;
  for (const Label& label : trace.labels) sessions.push_back(is_session(label));
  return std::ranges::count_if(trace.events,
                               [&](const Event& event) { return event.is_span() && sessions[event.label]; }) == 1;
}

void describe_ids(Profile& profile) {
  TraceRoles& roles = profile.roles.trace;
  roles.correlation_key = "correlation";
  roles.links = LinkRoles{.record_key = "Ev Idx",
                          .operator_key = "External id",
                          .frame_key = "Python id",
                          .caller_key = "Python parent id",
                          .wait_key = "wait_on_cuda_event_record_corr_id",
                          .flow_key = "Sequence number"};
  if (has_one_session(*profile.trace)) roles.recording = Recording::one_session;
  constexpr std::int64_t kCpu = 0;
  if (std::ranges::count(roles.labels, SpanKind::allocation, &SpanRole::kind) > 0) {
    roles.memory = MemoryRoles{.size_key = "Bytes",
                               .address_key = "Addr",
                               .total_key = "Total Allocated",
                               .reserved_key = "Total Reserved",
                               .kind_key = "Device Type",
                               .device_key = "Device Id",
                               .closed_kind = kCpu};
  }
  // A launch that a graph captures runs nothing, and the range profiler records ranges in place of kernels.
  const auto hides_kernels = [](const Label& label) {
    return label.category == "cuda_profiler_range" || contains(label.name, "StreamBeginCapture");
  };
  if (!has_label(profile, hides_kernels)) return;
  for (SpanRole& role : roles.labels) {
    if (role.gpu == GpuRole::kernel_launch) role.gpu = GpuRole::launch;
  }
}

// How the profiler's table is made of these events.
void describe_table_rows(Profile& profile) {
  TraceRoles& roles = profile.roles.trace;
  roles.subject = "PyTorch operators";
  roles.merges_only_child = true;
  roles.table_names = {{Pattern(R"(^ProfilerStep(#\d+)$)"), "*"}};
  // With capture_overload_names, the trace has aten::add_.Tensor where the table has aten::add_.
  static const Pattern overloaded(R"(\w+::\w+\.\w+)");
  std::set<std::string> spaces;
  for (const Label& label : profile.trace->labels) {
    if (label.category == "cpu_op" && overloaded.matches_all_of(label.name))
      spaces.insert(label.name.substr(0, label.name.find(':')));
  }
  for (const std::string& space : spaces) roles.table_names.push_back({Pattern("^" + space + R"(::\w+(\.\w+)$)"), ""});
}

void describe_shape(Profile& profile) {
  vary_keys(profile, kRenumbered, {"trace_id"});
  profile.roles.shape.joins = {{"Ev Idx"},
                               {"External id"},
                               {"external id"},
                               {"correlation"},
                               {"Python id"},
                               {.key = "Sequence number", .per_thread = true},
                               {.key = "wait_on_cuda_event_record_corr_id", .refers_to = "correlation"}};
  // Kineto often gives one of these workers the name of the main thread.
  profile.roles.shape.pools = {Pattern("^(gloo):")};
  profile.roles.shape.binds_flows = profile.trace->tick < kMicrosecond;
  profile.roles.shape.is_named_by_launcher = true;
  profile.roles.shape.own_thread_prefix = "pt_";
  profile.roles.shape.keys_of_run = Pattern(
      "baseTimeNanoseconds|(?:device|compute)Properties|host_?name|traceName|trace_id|INFO|WARNING|ERROR|.*_version");
  profile.roles.shape.has_racing_workers =
      has_label(profile, [](const Label& label) { return contains(label.name, "_MultiProcessingDataLoaderIter"); });
  profile.roles.shape.racy_events = {Pattern(std::string(kRunnersFrames))};
  profile.roles.shape.racy_subtrees = {Pattern(std::string(kImportsFrames))};
  // The counters among these are stable, but one more operator would change every later line.
  vary_keys(profile, {InShape::implied},
            {"Ev Idx", "External id", "external id", "correlation", "Python id", "Python parent id",
             "Record function id", "Python thread"});
  vary_keys(profile, kVarying,
            {"Sequence number", "Fwd thread id", "Addr", "Total Allocated", "Total Reserved", "queued", "context",
             "Trace iteration", "memory bandwidth (GB/s)", "wait_on_cuda_event_record_corr_id", "wait_on_cuda_event_id",
             "k_work_ptr", "packet_ptr", "seq_num", "cmd_name", "kernel_file"});
  for (const char* key :
       {"Ev Idx", "External id", "Sequence number", "Python id", "Python parent id", "correlation", "id"})
    profile.roles.keys[key].exact = InExact::counted_on;
}

void describe(Profile& profile) {
  TraceRoles& roles = profile.roles.trace;
  set_span_roles(profile, describe_span);
  if (!says_so(profile)) set_span_roles(profile, describe_foreign_span);
  if (is_legacy(profile)) {
    roles.clock = Clock::relative;
    for (size_t i = 0; i < roles.device_tracks.size(); ++i)
      roles.device_tracks[i] = profile.trace->tracks[i].pid == "CUDA functions";
  } else if (has_key(profile, "schemaVersion")) {
    roles.clock = Clock::system;
    roles.origin = parse_time(member(*profile.document->tree, "baseTimeNanoseconds").text, Unit::ns).value_or(Time{});
  }
  if (has_label(profile, is_session)) {
    roles.session = window_of(
        *profile.trace, [](const Label& label) { return is_session(label) || label.name == "Record Window End"; });
  }
  describe_ids(profile);
  constexpr double kGigabyte = 1e9;
  roles.copies = CopyRoles{"bytes", "memory bandwidth (GB/s)", kGigabyte};
  const ArgumentStore& arguments = profile.trace->arguments;
  arguments.for_each_value("finished", [&](EventIndex event, ArgumentStore::Code finished) {
    if (profile.trace->events[event].is_span() && arguments.value_of(finished).text == "false")
      roles.unfinished.insert(event);
  });
  describe_table_rows(profile);
  describe_shape(profile);
}

}  // namespace

Dialect entry() {
  return {"kineto",
          recognise,
          describe,
          is_trace,
          {},
          {"correlation", "finished", "Ev Idx", "External id", "Python id", "Python parent id",
           "wait_on_cuda_event_record_corr_id", "Sequence number", "Bytes", "Addr", "Total Allocated", "Total Reserved",
           "Device Type", "Device Id", "bytes", "memory bandwidth (GB/s)"}};
}

}  // namespace tracegold::dialect::kineto
