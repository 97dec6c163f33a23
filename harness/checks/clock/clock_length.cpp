#include "checks/clock/clock_length.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/numbers/unit_slip.hpp"
#include "base/text/quoting.hpp"
#include "checks/role_advice.hpp"

namespace tracegold {
namespace {

// A cycle counter that is calibrated in a hurry is off by a per cent or two.
constexpr int kRunOverRateSlack = 20;

// By the clock that moved furthest: a scripted one may have been set, or have counted a suspension.
Time longest_reading(const RunWindow& run) {
  Time longest = std::max(elapsed(run), length_of(run.system));
  for (const ClockStretch& one : run.scripted) {
    for (const ClockStretch& other : run.scripted) {
      if (one.name == other.name) longest = std::max(longest, one.window.end - other.window.begin);
    }
  }
  return longest;
}

// Calls `visit` with each start and end that must have been read during the run. Other rules report absurd durations.
template <class Visit>
void for_each_reading(const Profile& profile, const Thresholds& thresholds, const Visit& visit) {
  const TraceRoles& roles = profile.roles.trace;
  EventIndex index = 0;
  for (const Event& event : profile.trace->events) {
    if (is_clocked(profile, event) && !roles.labels[event.label].early) {
      visit(event.start(), index);
      if (event.duration() > Time{} && event.duration() < thresholds.longest_call && !roles.unfinished.contains(index))
        visit(event.end(), index);
    }
    ++index;
  }
}

std::string headline(const ExcessLength& excess) {
  return fmt::format("The trace lasts {}, but the run took only {}.", spell(length_of(excess.trace)),
                     spell(excess.run));
}

}  // namespace

std::optional<ExcessLength> find_excess_length(const Profile& profile, const RuleContext& context) {
  if (!context.run || profile.roles.trace.made_up_times) return std::nullopt;
  ExcessLength excess{.run = longest_reading(*context.run), .trace = {kFarthestTime, Time{} - kFarthestTime}};
  for_each_reading(profile, context.thresholds, [&](Time time, EventIndex /*event*/) {
    excess.trace = {std::min(excess.trace.begin, time), std::max(excess.trace.end, time)};
  });
  if (length_of(excess.trace) <= excess.run + excess.run / kRunOverRateSlack + context.thresholds.late_end)
    return std::nullopt;

  std::vector<std::pair<Time, EventIndex>> readings;
  for_each_reading(profile, context.thresholds,
                   [&](Time time, EventIndex event) { readings.emplace_back(time, event); });
  std::ranges::sort(readings);
  excess.first = readings.front().second;
  for (size_t i = 1; i < readings.size(); ++i) {
    const Window gap{readings[i - 1].first, readings[i].first};
    if (length_of(gap) <= length_of(excess.gap)) continue;
    excess.gap = gap;
    excess.after_gap = readings[i].second;
  }
  return excess;
}

bool is_wrong_rate(const Profile& profile, const ExcessLength& excess, const std::optional<ClockReference>& run) {
  // Picoseconds that are taken for microseconds are the worst slip. Epochs lie further apart than that.
  constexpr std::int64_t kFastestRate = 1'000'000;
  // Beside the gap between two clocks, what happens on either is next to nothing.
  constexpr std::int64_t kJumpOverRest = 100;
  const Time rest = length_of(excess.trace) - length_of(excess.gap);
  if (rest <= excess.run || rest * kJumpOverRest < length_of(excess.gap) || rest > excess.run * kFastestRate)
    return false;
  const bool counts_from_zero = profile.roles.trace.clock == Clock::relative;
  if (run && !counts_from_zero && magnitude(outside(run->window, excess.trace.begin)) > excess.run * kJumpOverRest)
    return false;
  // The thread that begins the trace goes on past the run, and so does most else.
  const std::uint32_t first_track = profile.trace->events[excess.first].track;
  bool first_track_is_late = false;
  std::ptrdiff_t balance = 0;
  for (const Event& event : profile.trace->events) {
    if (!is_clocked(profile, event)) continue;
    const bool late = event.end() > excess.trace.begin + excess.run;
    first_track_is_late = first_track_is_late || (late && event.track == first_track);
    balance += late ? 1 : -1;
  }
  return balance >= 0 && (first_track_is_late || !run);
}

Finding describe_rate(const Profile& profile, const ExcessLength& excess) {
  // The trace may cover any part of the run, so with a smaller share any rate would pass for a unit slip.
  constexpr double kLeastShareOfRun = 0.1;
  const double trace = in_seconds(length_of(excess.trace));
  const double run = in_seconds(excess.run);
  return error(Rule::clock_mixed, place_of(*profile.trace, excess.first),
               fmt::format("{}\nIts clock has the wrong rate: it runs at least {:.1f} times too fast.{}\n"
                           "Look for ticks that are not converted, or times in another unit.\n{}",
                           headline(excess), trace / run, unit_slip_hint(exactly(trace), {run * kLeastShareOfRun, run}),
                           advice_on_foreign_times()));
}

Finding describe_jump(const Profile& profile, const ExcessLength& excess) {
  const Trace& trace = *profile.trace;
  const std::string wrap = name_wrap(length_of(excess.gap), excess.run);
  const bool at_start = trace.events[excess.after_gap].start() == excess.gap.end;
  return error(
      Rule::clock_mixed, place_of(trace, excess.after_gap),
      fmt::format("{}\nIts times jump by {} before {} {}.\n{}\n{}", headline(excess), spell(length_of(excess.gap)),
                  in_quotes(name_of(trace, excess.after_gap)), at_start ? "starts" : "ends",
                  wrap.empty() ? "Look for a clock that was set, a second clock, or a wrong rate or unit."
                               : fmt::format("That is {}, so a counter or an unsigned subtraction wrapped.", wrap),
                  advice_on_foreign_times()));
}

std::string name_wrap(Time offset, Time doubt) {
  struct Counter {
    int bits;
    Time step;
    std::string_view unit;
  };
  constexpr std::array<Counter, 6> kCounters{{{64, kNanosecond, "ns"},
                                              {64, kMicrosecond, "us"},
                                              {64, Time{1}, "ps"},
                                              {32, kNanosecond, "ns"},
                                              {32, kMicrosecond, "us"},
                                              {32, kMillisecond, "ms"}}};
  // With more doubt than this, any offset would be some counter's period.
  constexpr int kPeriodOverDoubt = 100;
  // A printed double keeps 15 digits, and often fewer.
  constexpr int kPeriodOverRounding = 1'000'000;
  for (const Counter& counter : kCounters) {
    const Time period{counter.step.ps << counter.bits};
    if (magnitude(offset - period) <= std::min(doubt, period / kPeriodOverDoubt) + period / kPeriodOverRounding)
      return fmt::format("2^{} {}", counter.bits, counter.unit);
  }
  return "";
}

void report_outsized_spans(const Profile& profile, const Thresholds& thresholds, Findings& findings) {
  constexpr int kSpanOverStarts = 100;
  // A few events may all start at once and then wait, so among few only a span of an hour stands out.
  constexpr size_t kFewEvents = 20;
  constexpr Time kHour = kSecond * 3600;
  const Trace& trace = *profile.trace;
  Window starts{kFarthestTime, Time{} - kFarthestTime};
  Time longest;
  size_t events = 0;
  for (const Event& event : trace.events) {
    if (!is_clocked(profile, event)) continue;
    starts = {std::min(starts.begin, event.start()), std::max(starts.end, event.start())};
    longest = std::max(longest, event.duration());
    ++events;
  }
  if (length_of(starts) <= Time{}) return;
  const Time limit = std::max(length_of(starts) * kSpanOverStarts, events < kFewEvents ? kHour : thresholds.void_gap);
  if (longest <= limit) return;
  Instances outsized;
  EventIndex index = 0;
  for (const Event& event : trace.events) {
    if (event.duration() > limit && event.duration() < thresholds.longest_call && is_clocked(profile, event)) {
      outsized.add([&] {
        return Example{place_of(trace, index),
                       fmt::format("{} lasts {}.", in_quotes(name_of(trace, index)), spell(event.duration()))};
      });
    }
    ++index;
  }
  outsized.report(findings, Rule::clock_mixed, Severity::warning,
                  fmt::format("All events start within {}, but the trace has {} far longer than that.",
                              spell(length_of(starts)), counted(outsized.count(), "span")),
                  "Look for an end from another clock, or a duration in another unit.");
}

}  // namespace tracegold
