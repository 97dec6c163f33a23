// link.duplicate-id and link.parent, for spans that have ids: each is unique, and the parents make a tree.
#include <fmt/format.h>

#include <map>

#include "base/text/quoting.hpp"
#include "checks/drawn_instances.hpp"
#include "checks/rule.hpp"

namespace tracegold {
namespace {

void check_unique(const Trace& trace, Verdict& verdict) {
  std::map<std::pair<std::string_view, std::string_view>, EventIndex> holders;
  DrawnInstances clashes;
  DrawnInstances repeats;
  for (EventIndex span = 0; span < trace.events.size(); ++span) {
    const SpanId& id = (*trace.ids)[span];
    if (id.own.empty()) continue;
    count_looked_at(verdict, Rule::link_duplicate_id, 1);
    const EventIndex first = holders.try_emplace({id.scope, id.own}, span).first->second;
    if (first == span) continue;
    const Event& one = trace.events[first];
    const Event& other = trace.events[span];
    const bool sent_again = one.label == other.label && one.start() == other.start() && one.end() == other.end();
    const bool two_sides = trace.labels[one.label].category != trace.labels[other.label].category;
    (sent_again || two_sides ? repeats : clashes).add_link(trace, {span, "has the id of", first}, [&] {
      return Example{place_of(trace, span),
                     fmt::format("{} has {}, as has {} at {}.", in_quotes(name_of(trace, span)), in_quotes(id.own),
                                 in_quotes(name_of(trace, first)), place_of(trace, first).path)};
    });
  }
  clashes.report(verdict.findings, Rule::link_duplicate_id, Severity::error,
                 fmt::format("The trace has {} with the id of another.", counted(clashes.count(), "span")),
                 "Their children cannot be told apart. Look at how ids are drawn, and at seeds that a fork copies.");
  repeats.report(verdict.findings, Rule::link_duplicate_id, Severity::warning,
                 fmt::format("The trace has {} with an id that came before.", counted(repeats.count(), "span")),
                 "An exporter that retries sends a span twice, and in Zipkin a client and its server share an id.");
}

void check_parents(const Trace& trace, Verdict& verdict) {
  DrawnInstances orphans;
  DrawnInstances cycles;
  std::vector<EventIndex> reached_from(trace.events.size(), kNoEvent);
  for (EventIndex span = 0; span < trace.events.size(); ++span) {
    const std::string& parent = (*trace.ids)[span].parent;
    if (parent.empty()) continue;
    count_looked_at(verdict, Rule::link_parent, 1);
    if (trace.parents[span] == kNoEvent) {
      orphans.add_link(trace, {span, "names as its parent", kNoEvent}, [&] {
        return Example{place_of(trace, span),
                       fmt::format("{} names {}.", in_quotes(name_of(trace, span)), in_quotes(parent))};
      });
    }
    EventIndex above = span;
    for (; above != kNoEvent && reached_from[above] == kNoEvent; above = trace.parents[above])
      reached_from[above] = span;
    if (above == kNoEvent || reached_from[above] != span) continue;
    cycles.add_link(trace, {above, "names as its parent", trace.parents[above]}, [&] {
      return Example{place_of(trace, above), fmt::format("{} is its own ancestor.", in_quotes(name_of(trace, above)))};
    });
  }
  cycles.report(verdict.findings, Rule::link_parent, Severity::error,
                fmt::format("The trace has {} of parents.", counted(cycles.count(), "cycle")),
                "Take a span's parent before the span becomes the current one.");
  orphans.report(verdict.findings, Rule::link_parent, Severity::warning,
                 fmt::format("The trace has {} whose parent is not in the file.", counted(orphans.count(), "span")),
                 "The parent may be in another export. Otherwise it was never ended, or was dropped.");
}

}  // namespace

void check_span_ids(const Profile& profile, const RuleContext& /*context*/, Verdict& verdict) {
  if (!profile.trace || !profile.trace->ids) return;
  check_unique(*profile.trace, verdict);
  check_parents(*profile.trace, verdict);
}

}  // namespace tracegold
