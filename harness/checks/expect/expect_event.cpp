// Expectations on the events of a trace, by name or by category.
#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "base/numbers/equality.hpp"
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

bool is_same_value(const Value& a, const Value& b) {
  if (a.kind != b.kind || a.items.size() != b.items.size()) return false;
  const auto has_twin = [&](const Value& item) {
    return find(b, item.key) != nullptr && is_same_value(item, *find(b, item.key));
  };
  if (a.kind == Kind::object) return std::ranges::all_of(a.items, has_twin);
  if (a.kind == Kind::array) return std::ranges::equal(a.items, b.items, is_same_value);
  const auto first = a.kind == Kind::number ? parse_decimal(a.text) : std::nullopt;
  const auto second = parse_decimal(b.text);
  return first && second ? same_number(*first, *second) : a.text == b.text;
}

// For each event, whether it is meant. `other_value` gets an argument of one that has the name but not the arguments.
std::vector<bool> meant_events(const Trace& trace, const LabelSet& labels, const MatchExpectation& wanted,
                               std::string& other_value) {
  std::vector<bool> meant;
  meant.reserve(trace.events.size());
  for (const Event& event : trace.events) meant.push_back(labels[event.label] && event.is_occurrence());
  for (const Value& argument : wanted.arguments) {
    std::vector<bool> has_it(meant.size());
    trace.arguments.for_each_value(argument.key, [&](EventIndex index, ArgumentStore::Code code) {
      if (!meant[index]) return;
      const Value value = trace.arguments.value_of(code);
      has_it[index] = is_same_value(argument, value);
      if (!has_it[index]) other_value = fmt::format("{}: {}", in_quotes(argument.key), abridge(to_json(value)));
    });
    meant = std::move(has_it);
  }
  return meant;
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
void check_inside_parent(const MatchExpectation& wanted, const Profile& profile, const std::vector<bool>& meant,
                         size_t found, Findings& findings) {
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
      const bool is_meant = meant[index];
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
  bool is_async = false;
  for (EventIndex index = 0; index < meant.size(); ++index)
    is_async = is_async || (meant[index] && trace.events[index].kind == EventKind::async_begin);
  if (is_async) {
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
  std::string other_value;
  const std::vector<bool> meant = meant_events(trace, labels, wanted, other_value);
  const bool has_bounds = wanted.min || wanted.max;
  for (EventIndex index = 0; index < trace.events.size(); ++index) {
    const Event& event = trace.events[index];
    if (!meant[index]) continue;
    const Place place = place_of(trace, index);
    matches.add(place);
    const Interval duration{in_seconds(event.duration() - trace.tick), in_seconds(event.duration() + trace.tick)};
    if (has_bounds) matches.check_bounds(duration, Unit::none, "It lasts " + spell(event.duration()), place);
  }
  Findings findings;
  if (!wanted.inside.empty()) {
    check_inside_parent(wanted, profile, meant, matches.count(), findings);
  } else if (matches.count() == 0 && !has_bounds && wanted.arguments.empty()) {
    find_flows_and_metadata(trace, labels, matches);
  }
  matches.report(findings);
  if (!findings.empty() && !wanted.arguments.empty())
    findings.back().message += "\nOnly events with the given \"args\" count." +
                               (other_value.empty() ? "" : " Another one has " + other_value + ".");
  return findings;
}

}  // namespace tracegold
