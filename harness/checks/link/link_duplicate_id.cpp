// link.duplicate-id: two host events of one process have an id that must be unique.
#include <fmt/format.h>

#include <map>

#include "base/text/quoting.hpp"
#include "checks/drawn_instances.hpp"
#include "checks/link/id_set.hpp"
#include "checks/rule.hpp"

namespace tracegold {
namespace {

template <class IsNumbered>
void check_key(const Profile& profile, const std::string& key, const IsNumbered& is_numbered, Verdict& verdict) {
  const Trace& trace = *profile.trace;
  const auto for_each_id = [&](const auto& visit) {
    trace.arguments.for_each_value(key, [&](EventIndex index, ArgumentStore::Code code) {
      const Event& event = trace.events[index];
      const auto id = ArgumentStore::integer_of(code);
      if (id && event.is_occurrence() && is_numbered(profile.roles.trace.labels[event.label], *id)) visit(index, *id);
    });
  };
  IdSet seen;
  IdSet repeated;
  size_t ids = 0;
  for_each_id([&](EventIndex, std::int64_t id) {
    ++ids;
    if (!seen.insert(id)) repeated.insert(id);
  });
  count_looked_at(verdict, Rule::link_duplicate_id, ids);
  if (repeated.empty()) return;

  std::map<std::pair<std::int64_t, std::string_view>, EventIndex> first_holders;
  DrawnInstances duplicates;
  for_each_id([&](EventIndex index, std::int64_t id) {
    if (!repeated.contains(id)) return;
    const EventIndex first =
        first_holders.try_emplace({id, trace.tracks[trace.events[index].track].pid}, index).first->second;
    if (first == index) return;
    duplicates.add_link(trace, {index, "has the id of", first}, [&] {
      return Example{place_of(trace, index),
                     fmt::format("{} has {}, as has {} at {}.", in_quotes(name_of(trace, index)), id,
                                 in_quotes(name_of(trace, first)), place_of(trace, first).path)};
    });
  });
  duplicates.report(
      verdict.findings, Rule::link_duplicate_id, severity_of_bad_link(profile),
      fmt::format("The trace has {} with the {} of another.", counted(duplicates.count(), "event"), in_quotes(key)),
      "Tools that join events by this id will join the wrong ones.");
}

}  // namespace

void check_link_duplicate_id(const Profile& profile, const RuleContext& /*context*/, Verdict& verdict) {
  if (!profile.trace || !profile.roles.trace.links) return;
  const LinkRoles& links = *profile.roles.trace.links;
  const auto is_record = [](const SpanRole& role, std::int64_t id) { return role.runs_on == RunsOn::host && id >= 0; };
  const auto is_operator = [](const SpanRole& role, std::int64_t id) {
    return role.runs_on == RunsOn::host && role.tabulated && id > 0;
  };
  const auto is_frame = [](const SpanRole& role, std::int64_t) { return role.kind == SpanKind::frame; };
  check_key(profile, links.record_key, is_record, verdict);
  check_key(profile, links.operator_key, is_operator, verdict);
  check_key(profile, links.frame_key, is_frame, verdict);
}

}  // namespace tracegold
