// clock.causality: an effect is recorded before its cause, so the host's and the device's clocks disagree.
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <span>

#include "base/text/quoting.hpp"
#include "checks/drawn_instances.hpp"
#include "checks/rule.hpp"
#include "model/trace/launches.hpp"

namespace tracegold {
namespace {

class CausalityCheck {
 public:
  CausalityCheck(const Profile& profile, const Thresholds& thresholds)
      : trace_(*profile.trace),
        thresholds_(thresholds),
        launches_(launches_of(profile)),
        named_launches_(named_launches_of(profile)),
        steps_precede_ends_(profile.roles.trace.recording != Recording::cut_at_edges) {
    find_barriers(profile.roles.trace);
  }

  void run(Verdict& verdict) {
    for (const Link& launch : launches_) check_work(launch.from, launch.to);
    const bool launches_hold = early_.count() == 0;
    for (const Link& launch : named_launches_) check_order(early_by_name_, launch, "{} starts {} before {} does.");
    check_flows();
    for (const Link& flow : trace_.span_flows)
      check_order(backwards_, flow, "A flow leads from {2} to {0}, which starts {1} earlier.");
    count_looked_at(verdict, Rule::clock_causality,
                    launches_.size() + named_launches_.size() + trace_.flows.size() + trace_.span_flows.size());
    report(early_, verdict, "of device work that starts before its launch",
           "The device's clock is behind the host's, or is converted wrongly.");
    early_by_name_.report(
        verdict.findings, Rule::clock_causality, Severity::warning,
        fmt::format("The trace has {} of device work that starts before the span that it names as its launch.",
                    counted(early_by_name_.count(), "event")),
        "The device's clock is behind the host's, or the offset between them is measured badly.");
    report(late_, verdict, "of device work that outlasts a later synchronisation",
           "The device's clock is ahead of the host's, or is converted wrongly.");
    // Flows join launches to their work, and would say the same again.
    if (launches_hold) report(backwards_, verdict, "at the end of a flow that runs backwards", "");
  }

 private:
  [[nodiscard]] std::string_view process_of(EventIndex event) const {
    return trace_.tracks[trace_.events[event].track].pid;
  }

  // Of that end of the launches.
  [[nodiscard]] std::set<std::string_view> processes_at(EventIndex Link::*end) const {
    std::vector<bool> used(trace_.tracks.size());
    for (const Link& launch : launches_) used[trace_.events[launch.*end].track] = true;
    std::set<std::string_view> processes;
    for (size_t track = 0; track < used.size(); ++track) {
      if (used[track]) processes.insert(trace_.tracks[track].pid);
    }
    return processes;
  }

  // A barrier waits for the device that bears its mark. One without a mark is of use only where there is one device.
  void find_barriers(const TraceRoles& roles) {
    if (launches_.empty() || std::ranges::count(roles.labels, GpuRole::barrier, &SpanRole::gpu) == 0) return;
    const std::set<std::string_view> hosts = processes_at(&Link::from);
    const std::set<std::string_view> devices = processes_at(&Link::to);
    std::map<EventIndex, ArgumentStore::Code> ids;
    std::map<ArgumentStore::Code, std::string_view> marked;
    // The ids of several processes collide.
    if (hosts.size() == 1 && std::ranges::count(roles.labels, SpanKind::barrier_mark, &SpanRole::kind) > 0) {
      trace_.arguments.for_each_value(roles.correlation_key, [&](EventIndex index, ArgumentStore::Code id) {
        const SpanRole& role = roles.labels[trace_.events[index].label];
        if (role.gpu == GpuRole::barrier) ids[index] = id;
        if (role.kind == SpanKind::barrier_mark) marked[id] = process_of(index);
      });
    }
    EventIndex next = 0;
    for (const Event& event : trace_.events) {
      const EventIndex index = next++;
      if (!event.timed || !event.is_span() || roles.labels[event.label].gpu != GpuRole::barrier) continue;
      const auto mark = ids.contains(index) ? marked.find(ids[index]) : marked.end();
      if (mark != marked.end()) {
        barriers_[mark->second].push_back(index);
      } else if (devices.size() == 1) {
        barriers_[*devices.begin()].push_back(index);
      }
    }
    for (auto& device : barriers_)
      std::ranges::sort(device.second, {}, [&](EventIndex barrier) { return trace_.events[barrier].start(); });
  }

  // A far larger offset is another clock altogether, which clock.mixed reports.
  [[nodiscard]] bool is_fault(Time excess) const { return excess > thresholds_.causality_slack && excess < kDay; }

  void add(DrawnInstances& fault, EventIndex effect, EventIndex cause, Time excess, std::string_view form) {
    fault.add_pair(trace_, {effect, cause}, [&] {
      return Example{place_of(trace_, effect), fmt::format(fmt::runtime(form), in_quotes(name_of(trace_, effect)),
                                                           spell(excess), in_quotes(name_of(trace_, cause)))};
    });
  }

  void check_work(EventIndex launch, EventIndex index) {
    const Event& work = trace_.events[index];
    const Event& call = trace_.events[launch];
    if (const Time lead = call.start() - work.start(); is_fault(lead))
      add(early_, index, launch, lead, "{} starts {} before {} does.");
    const auto device = barriers_.find(process_of(index));
    if (device == barriers_.end()) return;
    const auto barrier = std::ranges::upper_bound(device->second, call.end(), {},
                                                  [&](EventIndex at) { return trace_.events[at].start(); });
    if (barrier == device->second.end() || process_of(*barrier) != process_of(launch)) return;
    if (const Time lag = work.end() - trace_.events[*barrier].end(); is_fault(lag))
      add(late_, index, *barrier, lag, "{} ends {} after {} returns.");
  }

  void check_order(DrawnInstances& fault, const Link& link, std::string_view form) {
    if (const Time lead = trace_.events[link.from].start() - trace_.events[link.to].start(); is_fault(lead))
      add(fault, link.to, link.from, lead, form);
  }

  // The links of one flow stand together.
  void check_flows() {
    const std::vector<Link>& flows = trace_.flows;
    for (size_t first = 0, next = 0; first < flows.size(); first = next) {
      const size_t earlier = backwards_.count();
      for (; next < flows.size() && flows[next].from == flows[first].from; ++next)
        check_order(backwards_, flows[next], "The flow {0} arrives {1} before it sets out.");
      if (next - first > 1 && steps_precede_ends_ && backwards_.count() == earlier)
        check_steps(std::span(flows).subspan(first, next - first));
    }
  }

  // Steps are taken in the order of their times, so only the end can come too soon.
  void check_steps(std::span<const Link> flow) {
    Link last{kNoEvent, kNoEvent};
    for (const Link& link : flow) {
      EventIndex& latest = trace_.events[link.to].kind == EventKind::flow_step ? last.from : last.to;
      if (latest == kNoEvent || trace_.events[link.to].start() > trace_.events[latest].start()) latest = link.to;
    }
    if (last.from != kNoEvent && last.to != kNoEvent)
      check_order(backwards_, last, "The flow {0} arrives {1} before its last step.");
  }

  static void report(const DrawnInstances& fault, Verdict& verdict, std::string_view when, std::string_view hint) {
    fault.report(verdict.findings, Rule::clock_causality, Severity::error,
                 fmt::format("The trace has {} {}.", counted(fault.count(), "event"), when), hint);
  }

  const Trace& trace_;
  const Thresholds& thresholds_;
  std::vector<Link> launches_;
  std::vector<Link> named_launches_;
  bool steps_precede_ends_;  // Chrome's input events go on taking steps after their end
  std::map<std::string_view, std::vector<EventIndex>> barriers_;  // by the process of their device

  DrawnInstances early_;
  DrawnInstances early_by_name_;
  DrawnInstances late_;
  DrawnInstances backwards_;
};

}  // namespace

void check_clock_causality(const Profile& profile, const RuleContext& context, Verdict& verdict) {
  if (!profile.trace) return;
  const size_t earlier = verdict.findings.size();
  CausalityCheck(profile, context.thresholds).run(verdict);
  if (profile.roles.trace.recording != Recording::cut_at_edges) return;
  for (size_t i = earlier; i < verdict.findings.size(); ++i) {
    verdict.findings[i].severity = Severity::warning;
    verdict.findings[i].message += "\nThese may also be the ends of two flows with one id that the recording cut.";
  }
}

}  // namespace tracegold
