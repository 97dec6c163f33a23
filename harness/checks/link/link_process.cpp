// link.process: host events are in the process that stands for a device. Only a warning: released PyTorch puts the
// frames of an idle Python thread there, in traces that are otherwise sound.
#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/text/quoting.hpp"
#include "checks/rule.hpp"

namespace tracegold {

void check_link_process(const Profile& profile, const RuleContext& /*context*/, Verdict& verdict) {
  const std::vector<SpanRole>& roles = profile.roles.trace.labels;
  if (!profile.trace || std::ranges::count(roles, RunsOn::host, &SpanRole::runs_on) == 0 ||
      std::ranges::none_of(roles, &SpanRole::is_launched))
    return;
  const Trace& trace = *profile.trace;
  std::vector<EventIndex> first_host_event(trace.tracks.size(), kNoEvent);
  std::vector<bool> has_work(trace.tracks.size());
  EventIndex index = 0;
  for (const Event& event : trace.events) {
    if (event.timed && roles[event.label].runs_on == RunsOn::host)
      first_host_event[event.track] = std::min(first_host_event[event.track], index);
    if (event.timed && roles[event.label].is_launched()) has_work[event.track] = true;
    ++index;
  }
  std::set<std::string_view> devices;
  std::set<std::string_view> hosts;
  for (size_t track = 0; track < trace.tracks.size(); ++track) {
    if (has_work[track]) devices.insert(trace.tracks[track].pid);
    if (first_host_event[track] != kNoEvent) hosts.insert(trace.tracks[track].pid);
  }

  Instances misplaced;
  for (const EventIndex event : first_host_event) {
    if (event == kNoEvent) continue;
    count_looked_at(verdict, Rule::link_process, 1);
    const Track& track = trace.tracks[trace.events[event].track];
    // A writer that puts everything into one unnamed process does not tell devices by their process.
    if (!devices.contains(track.pid) || (hosts.size() == 1 && track.process_name.empty())) continue;
    misplaced.add([&] {
      return Example{place_of(trace, event), fmt::format("{} is in process {}, thread {}.",
                                                         in_quotes(name_of(trace, event)), track.pid, track.tid)};
    });
  }
  misplaced.report(
      verdict.findings, Rule::link_process, Severity::warning,
      fmt::format("The trace has {} of host events in a device's process.", counted(misplaced.count(), "thread")),
      "Viewers draw them as part of the device. Was their process id left unset?");
}

}  // namespace tracegold
