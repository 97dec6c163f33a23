// link.flow: a flow lacks an end, shares its start, lies on no span, or joins spans that do not belong together.
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

#include "base/text/quoting.hpp"
#include "checks/drawn_instances.hpp"
#include "checks/link/flow_partner.hpp"
#include "checks/rule.hpp"
#include "model/trace/launches.hpp"

namespace tracegold {
namespace {

class FlowCheck {
 public:
  explicit FlowCheck(const Profile& profile)
      : profile_(profile),
        trace_(*profile.trace),
        roles_(profile.roles.trace),
        linked_(trace_.events.size()),
        tallies_(trace_.labels.size()),
        partners_(profile, linked_) {
    for (const Link& flow : trace_.flows) linked_[flow.from] = linked_[flow.to] = true;
  }

  void run(Verdict& verdict) {
    size_t parts = 0;
    EventIndex next = 0;
    for (const Event& event : trace_.events) {
      const EventIndex index = next++;
      if (!event.timed || !event.is_flow()) continue;
      if (roles_.labels[event.label].flow_ends == FlowEnds::loose) {
        if (tallies_[event.label].first_start == kNoEvent) tally(index);  // one start clears its kind
        continue;
      }
      ++parts;
      if (is_whole(index)) {
        spans_at_[spot_of(index)];
        if (!linked_[index]) add(lone_, index, event.kind == EventKind::flow_start ? "has no end" : "has no start");
      } else {
        tally(index);
      }
    }
    count_looked_at(verdict, Rule::link_flow, parts);
    if (parts > 0) check_ends_of_each_start();
    if (!spans_at_.empty()) check_spans();
    const auto report = [&](const DrawnInstances& faults, Severity severity, std::string_view noun,
                            std::string_view what) {
      faults.report(verdict.findings, Rule::link_flow, severity,
                    fmt::format("The trace has {} {}.", counted(faults.count(), noun), what));
    };
    const Severity severity = severity_of_bad_link(profile_);
    const std::string key = roles_.links ? in_quotes(roles_.links->flow_key) : "";
    report(lone_, severity, "flow event", "without the other end of the flow");
    report(adrift_, severity, "flow event", "where no span with a " + key + " starts");
    report(misled_, severity, "flow", "between spans that differ in " + key);
    report(shared_, severity, "flow", "whose start belongs to another flow as well");
    report(forked_, Severity::warning, "flow end", "whose start has an end already");
    report(never_started(), Severity::warning, "kind", "of flow with ends and not one start");
    report(never_joined(), Severity::warning, "kind", "of flow whose starts and ends never share an id");
  }

 private:
  using Spot = std::pair<std::uint32_t, Time>;  // a track and a start
  struct Numbered {
    EventIndex span;
    ArgumentStore::Code number;
  };
  // Of the flows of one label.
  struct Tally {
    EventIndex first_start = kNoEvent;
    EventIndex last_end = kNoEvent;
    size_t ends = 0;
    bool joined = false;
  };

  [[nodiscard]] Time start_of(EventIndex index) const { return trace_.events[index].start(); }
  [[nodiscard]] Spot spot_of(EventIndex index) const { return {trace_.events[index].track, start_of(index)}; }
  [[nodiscard]] bool is_whole(EventIndex index) const {
    const Event& event = trace_.events[index];
    return event.is_flow() && roles_.labels[event.label].flow_ends == FlowEnds::whole;
  }

  [[nodiscard]] bool is_loose(EventIndex part) const {
    return roles_.labels[trace_.events[part].label].flow_ends == FlowEnds::loose;
  }

  // For a part that lacks its other end.
  void add(DrawnInstances& faults, EventIndex part, std::string_view what) {
    constexpr size_t kMostGuesses = 3;
    const FlowPartners::Guess guess =
        faults.count() < kMostGuesses ? partners_.partner_of(part) : FlowPartners::Guess{};
    add(faults, part, what, guess.link, guess.text);
  }

  void add(DrawnInstances& faults, EventIndex part, std::string_view what, const BrokenLink& link,
           std::string_view hint = "") {
    faults.add_link(trace_, link, [&] {
      return Example{place_of(trace_, part), fmt::format("{} {}.{}", partners_.called(part), what, hint)};
    });
  }

  void tally(EventIndex part) {
    Tally& tally = tallies_[trace_.events[part].label];
    tally.joined = tally.joined || linked_[part];
    if (trace_.events[part].kind == EventKind::flow_end) ++tally.ends;
    if (trace_.events[part].kind == EventKind::flow_start) {
      if (tally.first_start == kNoEvent || start_of(part) < start_of(tally.first_start)) tally.first_start = part;
    } else if (tally.last_end == kNoEvent || start_of(part) > start_of(tally.last_end)) {
      tally.last_end = part;
    }
  }

  // The session's edges leave ends that come before every start.
  [[nodiscard]] DrawnInstances never_joined() {
    DrawnInstances kinds;
    for (const Tally& tally : tallies_) {
      if (!tally.joined && tally.first_start != kNoEvent && tally.last_end != kNoEvent &&
          !is_loose(tally.first_start) && start_of(tally.first_start) < start_of(tally.last_end))
        add(kinds, tally.first_start, "has no end");
    }
    return kinds;
  }

  // The start of a session may cut one flow, or any number where it starts in mid-task. A loose flow has to start only
  // where the trace has both a launch and its work.
  [[nodiscard]] DrawnInstances never_started() {
    DrawnInstances kinds;
    if (roles_.recording == Recording::cut_at_edges) return kinds;
    const auto add_kind = [&](EventIndex end, size_t ends) {
      add(kinds, end, fmt::format("is one of {} that no arrow leads to", counted(ends, "end")));
    };
    for (const Tally& tally : tallies_) {
      if (tally.first_start == kNoEvent && tally.ends > 1 &&
          (!is_loose(tally.last_end) || !launches_of(profile_).empty()))
        add_kind(tally.last_end, tally.ends);
    }
    if (trace_.span_flows.empty() && trace_.unstarted_flows.size() > 1)
      add_kind(trace_.unstarted_flows.front(), trace_.unstarted_flows.size());
    return kinds;
  }

  // The links of one start stand together. One launch may start several kernels, and a recording that is cut may have
  // lost the second start of an id.
  void check_ends_of_each_start() {
    EventIndex ended = kNoEvent;
    for (size_t i = 0; i < trace_.flows.size(); ++i) {
      const Link& flow = trace_.flows[i];
      const bool is_alone =
          flow.from != ended && (i + 1 == trace_.flows.size() || trace_.flows[i + 1].from != flow.from);
      if (is_alone || trace_.events[flow.to].kind != EventKind::flow_end) continue;
      if (std::exchange(ended, flow.from) != flow.from) continue;
      const BrokenLink link{flow.from, "also leads to", flow.to};
      if (is_whole(flow.to)) {
        add(shared_, flow.to, "is a further end of one start", link);
      } else if (!is_loose(flow.to) && !roles_.device_tracks[trace_.events[flow.to].track] &&
                 roles_.recording != Recording::cut_at_edges) {
        add(forked_, flow.to, "is a further end of one start", link);
      }
    }
  }

  // Where times are coarse, several spans start at one spot, and any of them may be meant.
  void check_spans() {
    trace_.arguments.for_each_value(roles_.links->flow_key, [&](EventIndex span, ArgumentStore::Code number) {
      const auto spot = trace_.events[span].is_span() ? spans_at_.find(spot_of(span)) : spans_at_.end();
      if (spot != spans_at_.end()) spot->second.push_back({span, number});
    });
    std::map<Spot, size_t> starts_at;
    EventIndex last_start = kNoEvent;
    for (const Link& flow : trace_.flows) {
      if (!is_whole(flow.from) || !is_whole(flow.to)) continue;
      const std::vector<Numbered>& from = spans_at_[spot_of(flow.from)];
      const std::vector<Numbered>& to = spans_at_[spot_of(flow.to)];
      if (from.empty())
        add(adrift_, flow.from, "comes from nowhere", {kNoEvent, "leads to", to.empty() ? flow.to : to.front().span});
      if (to.empty())
        add(adrift_, flow.to, "leads nowhere", {from.empty() ? flow.from : from.front().span, "leads to", kNoEvent});
      if (from.empty() || to.empty()) continue;
      if (std::ranges::find_first_of(from, to, {}, &Numbered::number, &Numbered::number) != from.end()) {
        if (std::exchange(last_start, flow.from) != flow.from && ++starts_at[spot_of(flow.from)] > from.size())
          add(shared_, flow.from, "starts on a span that has a flow already");
        continue;
      }
      misled_.add_link(trace_, {from.front().span, "leads to", to.front().span}, [&] {
        return Example{place_of(trace_, to.front().span),
                       fmt::format("It leads from {} to {}.", tell(from.front()), tell(to.front()))};
      });
    }
  }

  [[nodiscard]] std::string tell(const Numbered& end) const {
    return fmt::format("{} ({})", in_quotes(name_of(trace_, end.span)),
                       abridge(to_json(trace_.arguments.value_of(end.number))));
  }

  const Profile& profile_;
  const Trace& trace_;
  const TraceRoles& roles_;
  std::vector<bool> linked_;
  std::vector<Tally> tallies_;
  FlowPartners partners_;
  std::map<Spot, std::vector<Numbered>> spans_at_;  // the spots of whole flows alone
  DrawnInstances lone_;
  DrawnInstances adrift_;
  DrawnInstances misled_;
  DrawnInstances shared_;  // whole flows
  DrawnInstances forked_;  // others
};

}  // namespace

void check_link_flow(const Profile& profile, const RuleContext& /*context*/, Verdict& verdict) {
  if (profile.trace) FlowCheck(profile).run(verdict);
}

}  // namespace tracegold
