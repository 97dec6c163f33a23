// link.parent: a frame names a caller that is not on its thread, or was not running when the frame started.
#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "base/text/quoting.hpp"
#include "checks/drawn_instances.hpp"
#include "checks/rule.hpp"

namespace tracegold {

void check_link_parent(const Profile& profile, const RuleContext& /*context*/, Verdict& verdict) {
  if (!profile.trace || !profile.roles.trace.links) return;
  const LinkRoles& links = *profile.roles.trace.links;
  const Trace& trace = *profile.trace;
  struct Frame {
    ArgumentStore::Code id;
    std::uint32_t track;
    EventIndex event;
  };
  const auto key_of = [](const Frame& frame) { return std::pair(frame.id, frame.track); };
  std::vector<Frame> frames;
  trace.arguments.for_each_value(links.frame_key, [&](EventIndex index, ArgumentStore::Code id) {
    if (trace.events[index].timed) frames.push_back({id, trace.events[index].track, index});
  });
  if (!std::ranges::is_sorted(frames, {}, key_of)) std::ranges::sort(frames, {}, key_of);

  DrawnInstances faults;
  size_t children = 0;
  trace.arguments.for_each_value(links.caller_key, [&](EventIndex index, ArgumentStore::Code id) {
    const Event& child = trace.events[index];
    const auto number = ArgumentStore::integer_of(id);
    if (!number || !child.is_span()) return;
    ++children;
    const auto was_running = [&](const Frame& frame) {
      const Event& parent = trace.events[frame.event];
      const bool has_ended = parent.duration() >= Time{} && parent.end() + trace.tick < child.start();
      return frame.event != index && parent.start() <= child.start() + trace.tick && !has_ended;
    };
    const auto key = std::pair(id, child.track);
    const std::span named(std::ranges::lower_bound(frames, key, {}, key_of),
                          std::ranges::upper_bound(frames, key, {}, key_of));
    // An id that several frames have is link.duplicate-id's to report.
    if (named.size() > 1 || std::ranges::any_of(named, was_running)) return;
    if (named.empty() && profile.roles.trace.recording != Recording::one_session) return;  // the caller was cut away
    faults.add_link(trace, {index, "names as its caller", named.empty() ? kNoEvent : named.front().event}, [&] {
      const std::string parent = named.empty()
                                     ? fmt::format("{}, which is not on its thread", *number)
                                     : in_quotes(name_of(trace, named.front().event)) + ", which was not running then";
      return Example{place_of(trace, index), fmt::format("{} names {}.", in_quotes(name_of(trace, index)), parent)};
    });
  });
  count_looked_at(verdict, Rule::link_parent, children);
  faults.report(
      verdict.findings, Rule::link_parent, severity_of_bad_link(profile),
      fmt::format("The trace has {} with a wrong {}.", counted(faults.count(), "frame"), in_quotes(links.caller_key)));
}

}  // namespace tracegold
