// link.launch: device work has no launch, or a launch has no work. Only a warning: drivers drop records under load.
#include <fmt/format.h>

#include <algorithm>

#include "base/text/quoting.hpp"
#include "checks/drawn_instances.hpp"
#include "checks/link/id_set.hpp"
#include "checks/rule.hpp"

namespace tracegold {
namespace {

class LaunchCheck {
 public:
  explicit LaunchCheck(const Profile& profile) : trace_(*profile.trace), roles_(profile.roles.trace) {}

  void run(Verdict& verdict) {
    size_t looked_at = 0;
    for_each_id([&](EventIndex index, const SpanRole& role, std::int64_t id) {
      if (role.is_launched()) work_.insert(id);
      if (role.is_launch() && id > 0) {
        launches_.insert(id);
        first_launch_ = std::min(id, first_launch_.value_or(id));
      }
      if (role.gpu == GpuRole::barrier)
        last_barrier_ = std::max(last_barrier_, std::optional(trace_.events[index].start()));
      if (role.is_launched() || role.gpu == GpuRole::kernel_launch) ++looked_at;
    });
    if (looked_at == 0 || launches_.empty()) return;
    count_looked_at(verdict, Rule::link_launch, looked_at);

    DrawnInstances orphans;
    DrawnInstances idle;
    for_each_id([&](EventIndex index, const SpanRole& role, std::int64_t id) {
      const auto tell = [&] {
        return Example{place_of(trace_, index),
                       fmt::format("{} has the {} {}.", in_quotes(name_of(trace_, index)), roles_.correlation_key, id)};
      };
      if (role.is_launched() && !launches_.contains(id) && !may_lack_launch(role, id))
        orphans.add_link(trace_, {kNoEvent, "launches", index}, tell);
      if (role.gpu == GpuRole::kernel_launch && !work_.contains(id) && !may_be_queued(index))
        idle.add_link(trace_, {index, "launches", kNoEvent}, tell);
    });
    orphans.report(verdict.findings, Rule::link_launch, Severity::warning,
                   fmt::format("The trace has {} of device work without a launch.", counted(orphans.count(), "event")),
                   "Their time is not attributed to any operator.");
    idle.report(verdict.findings, Rule::link_launch, Severity::warning,
                fmt::format("The trace has {} to launch a kernel that is not in it.", counted(idle.count(), "call")),
                work_.empty() ? "It has no device work at all. Was that dropped as outside the session?"
                              : "The device's records were dropped, or have other ids.");
  }

 private:
  template <class Visit>
  void for_each_id(const Visit& visit) const {
    trace_.arguments.for_each_value(roles_.correlation_key, [&](EventIndex index, ArgumentStore::Code code) {
      const Event& event = trace_.events[index];
      const auto id = ArgumentStore::integer_of(code);
      if (id && (event.is_span() || event.paired)) visit(index, roles_.labels[event.label], *id);
    });
  }

  // Ids count up, so a lower one than any launch has is from before the session.
  [[nodiscard]] bool may_lack_launch(const SpanRole& role, std::int64_t id) const {
    return role.early || (id > 0 && id < first_launch_);
  }

  [[nodiscard]] bool may_be_queued(EventIndex launch) const {
    return !work_.empty() && last_barrier_ < trace_.events[launch].end();
  }

  const Trace& trace_;
  const TraceRoles& roles_;
  IdSet launches_;
  IdSet work_;
  std::optional<std::int64_t> first_launch_;
  std::optional<Time> last_barrier_;
};

}  // namespace

void check_link_launch(const Profile& profile, const RuleContext& /*context*/, Verdict& verdict) {
  if (profile.trace && !profile.roles.trace.correlation_key.empty()) LaunchCheck(profile).run(verdict);
}

}  // namespace tracegold
