// Times that a span ties together: its duration with its start and end, and its events and children with itself.
#include <fmt/format.h>

#include <algorithm>

#include "base/numbers/unit_slip.hpp"
#include "base/text/quoting.hpp"
#include "checks/clock/clock_reference.hpp"

namespace tracegold {
namespace {

// OpenTelemetry's JavaScript SDK starts a span on a clock of whole milliseconds, and measures from there on a finer
// one.
constexpr Time kCoarseStart = kMillisecond * 2;

void check_stated_durations(const Trace& trace, Verdict& verdict) {
  Instances wrong;
  for (const StatedDuration& stated : trace.stated_durations) {
    const Time between = trace.events[stated.span].duration();
    // Other rules report those that are below zero or absurd.
    if (between < Time{} || between >= Event::kLongest || magnitude(between - stated.duration) <= stated.doubt)
      continue;
    wrong.add([&] {
      return Example{place_of(trace, stated.span),
                     fmt::format("{} lasts {}, but from its start to its end is {}.{}",
                                 in_quotes(name_of(trace, stated.span)), spell(stated.duration), spell(between),
                                 unit_slip_hint(exactly(in_seconds(stated.duration)),
                                                in_seconds(Window{between - stated.doubt, between + stated.doubt})))};
    });
  }
  count_looked_at(verdict, Rule::table_arithmetic, trace.stated_durations.size());
  wrong.report(verdict.findings, Rule::table_arithmetic, Severity::error,
               fmt::format("In {} the duration is not the end less the start.", counted(wrong.count(), "row")));
}

// A program may give any time to an event or a span, so these only warn. Two services may be on hosts whose clocks
// differ.
void check_against_parents(const Trace& trace, Time slack, Verdict& verdict) {
  constexpr Time kOtherEpoch = kYear;  // which clock.mixed reports by itself
  Instances strays;
  Instances early;
  for (EventIndex index = 0; index < trace.parents.size(); ++index) {
    if (trace.parents[index] == kNoEvent) continue;
    const Event& child = trace.events[index];
    const Event& parent = trace.events[trace.parents[index]];
    if (!child.timed || !parent.timed || parent.duration() < Time{} ||
        trace.labels[child.label].category != trace.labels[parent.label].category)
      continue;
    count_looked_at(verdict, Rule::clock_causality, 1);
    const Time offset = outside({parent.start(), parent.end()}, child.start());
    const bool may_be_late = child.is_span() || parent.lacks_duration;
    if (magnitude(offset) <= slack || magnitude(offset) > kOtherEpoch || (offset > Time{} && may_be_late)) continue;
    (child.is_span() ? early : strays).add([&] {
      return Example{place_of(trace, index), fmt::format("{} is {} {} {}.", in_quotes(name_of(trace, index)),
                                                         spell(magnitude(offset)), offset < Time{} ? "before" : "after",
                                                         in_quotes(name_of(trace, trace.parents[index])))};
    });
  }
  strays.report(verdict.findings, Rule::clock_mixed, Severity::warning,
                fmt::format("The trace has {} outside its span.", counted(strays.count(), "event")),
                "Look for a second clock. An offset of whole hours is local time in place of UTC.");
  early.report(verdict.findings, Rule::clock_causality, Severity::warning,
               fmt::format("The trace has {} from before its parent started.", counted(early.count(), "span")),
               "Look for a second clock, unless the service runs on several hosts.");
}

// A run says more, and so does a trace of which only a part is off.
void check_epoch(const Trace& trace, Verdict& verdict) {
  const auto is_dated = [](const Event& event) { return event.timed && is_date(event.start()); };
  const auto first = std::ranges::find_if(trace.events, [](const Event& event) { return event.timed; });
  if (first == trace.events.end() || std::ranges::any_of(trace.events, is_dated)) return;
  verdict.findings.push_back(warning(
      Rule::clock_mixed, place_of(trace, static_cast<EventIndex>(first - trace.events.begin())),
      fmt::format("The times should count from 1970, but the first is {} after that.{}\n"
                  "Look for the steady clock, or another unit.",
                  spell(first->start()), unit_slip_hint(exactly(in_seconds(first->start())), in_seconds(kDates)))));
}

}  // namespace

void check_span_times(const Profile& profile, const RuleContext& context, Verdict& verdict) {
  if (!profile.trace) return;
  check_stated_durations(*profile.trace, verdict);
  if (!profile.trace->ids) return;
  check_against_parents(*profile.trace, std::max(context.thresholds.clock_slack, kCoarseStart), verdict);
  if (!context.run && profile.roles.trace.clock == Clock::system) check_epoch(*profile.trace, verdict);
}

}  // namespace tracegold
