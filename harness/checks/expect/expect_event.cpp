// Expectations on the events of a trace, by name or by category.
#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "base/text/quoting.hpp"
#include "checks/expect/expect_matches.hpp"

namespace tracegold {
namespace {

// With "regex", the name of the parent may be an expression too. One such as "operator[]" is only a name.
std::optional<Pattern> parent_pattern(const MatchExpectation& expectation) {
  if (!expectation.pattern) return std::nullopt;
  try {
    return Pattern(expectation.inside);
  } catch (const std::invalid_argument&) {
    return std::nullopt;
  }
}

// For each label, whether it is meant.
using LabelSet = std::vector<bool>;

bool is_meant_occurrence(const LabelSet& labels, const Event& event) {
  return labels[event.label] && event.is_occurrence();
}

// These count only where nothing else has the name, since a flow is often named after its span. A flow counts once,
// whichever of its parts were recorded.
void find_flows_and_metadata(const Trace& trace, const LabelSet& labels, Matches& matches) {
  EventIndex first = kNoEvent;
  size_t metadata = 0;
  size_t starts = 0;
  size_t ends = 0;
  for (EventIndex index = 0; index < trace.events.size(); ++index) {
    const Event& event = trace.events[index];
    if (!labels[event.label] || (!event.is_flow() && event.kind != EventKind::metadata)) continue;
    first = std::min(first, index);
    metadata += event.kind == EventKind::metadata ? 1 : 0;
    starts += event.kind == EventKind::flow_start ? 1 : 0;
    ends += event.kind == EventKind::flow_end ? 1 : 0;
  }
  if (first != kNoEvent) matches.add(place_of(trace, first), std::max<size_t>(metadata + std::max(starts, ends), 1));
}

// `found` is the number of events that are meant.
void check_inside_parent(const MatchExpectation& wanted, const Profile& profile, const LabelSet& labels, size_t found,
                         Findings& findings) {
  const Trace& trace = *profile.trace;
  const FileOrder order = profile.roles.trace.order;
  const std::optional<Pattern> pattern = parent_pattern(wanted);
  LabelSet parent_labels;
  for (const Label& label : trace.labels)
    parent_labels.push_back(label.name == wanted.inside || (pattern && pattern->matches_all_of(label.name)));
  Instances outside;
  size_t judged = 0;
  for (const auto& track : events_by_track(trace, order, [](const Event&) { return true; })) {
    std::vector<EventIndex> parents;
    const auto enter = [&](EventIndex index) {
      const Event& event = trace.events[index];
      // A child that names its parent may outlive it.
      const auto holds = [&](EventIndex parent) {
        return !trace.parents.empty() || event.end() <= trace.events[parent].end() + trace.tick;
      };
      const bool is_meant = is_meant_occurrence(labels, event);
      judged += is_meant ? 1 : 0;
      if (is_meant && std::ranges::none_of(parents, holds)) {
        outside.add([&] { return Example{place_of(trace, index), fmt::format("Event {} is not.", index)}; });
      }
      if (parent_labels[event.label]) parents.push_back(index);
    };
    walk_nested(trace, order, track, enter, [&](EventIndex index) {
      if (!parents.empty() && parents.back() == index) parents.pop_back();
    });
  }
  const auto is_meant_async = [&](const Event& event) {
    return event.kind == EventKind::async_begin && is_meant_occurrence(labels, event);
  };
  if (std::ranges::any_of(trace.events, is_meant_async)) {
    findings.push_back(
        error(Rule::case_selector, {}, "\"inside\" is for spans of one thread, and this event is async."));
  } else if (judged < found) {
    findings.push_back(warning(
        Rule::check_partial, {},
        fmt::format("Whether {} is inside {} was not checked for {} of {}.\n"
                    "An async instant, for one, does not nest on a thread. Compare its time in a query.",
                    in_quotes(wanted.name), in_quotes(wanted.inside), found - judged, counted(found, "event"))));
  }
  outside.report(findings, Rule::expect_inside, Severity::error,
                 fmt::format("{} should always be inside {}.", in_quotes(wanted.name), in_quotes(wanted.inside)));
}

}  // namespace

Findings check_expected_events(const MatchExpectation& wanted, const Profile& profile, const RuleContext& context) {
  if (!profile.trace)
    return {error(Rule::case_selector, {},
                  "An event is expected, but the output is not a trace. For a table, expect a \"row\".")};
  const Trace& trace = *profile.trace;
  Matches matches(wanted, context);
  LabelSet labels;
  for (const Label& label : trace.labels)
    labels.push_back(matches.offer(wanted.target == MatchExpectation::Target::event ? label.name : label.category));
  const bool has_bounds = wanted.min || wanted.max;
  for (EventIndex index = 0; index < trace.events.size(); ++index) {
    const Event& event = trace.events[index];
    if (!is_meant_occurrence(labels, event)) continue;
    const Place place = place_of(trace, index);
    matches.add(place);
    const Interval duration{in_seconds(event.duration() - trace.tick), in_seconds(event.duration() + trace.tick)};
    if (has_bounds) matches.check_bounds(duration, Unit::none, "It lasts " + spell(event.duration()), place);
  }
  Findings findings;
  if (!wanted.inside.empty()) {
    check_inside_parent(wanted, profile, labels, matches.count(), findings);
  } else if (matches.count() == 0 && !has_bounds) {
    find_flows_and_metadata(trace, labels, matches);
  }
  matches.report(findings);
  return findings;
}

}  // namespace tracegold
