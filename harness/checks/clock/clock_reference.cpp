#include "checks/clock/clock_reference.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/numbers/unit_slip.hpp"
#include "checks/clock/scripted_clocks.hpp"

namespace tracegold {
namespace {

// A clock that was only inferred may be a neighbour of the real one: MONOTONIC_RAW was seen 140 ms from MONOTONIC.
constexpr Time kInferredClockSlack = kSecond;
// A void must also dwarf the events around it: healthy traces have gaps of 30 s, or of 99 % of their length.
constexpr int kVoidOverCluster = 10;
// Below this, a gap with nothing else against it is more likely a sleep than the uptime of a machine.
constexpr Time kLongestLikelyPause = kSecond * 600;

Window on_timeline(const RunWindow& run, Clock clock, Time origin) {
  if (clock == Clock::relative) {
    Time longest = elapsed(run);
    // The boot clock counts the time that the machine was suspended.
    for (size_t i = 1; i < run.scripted.size(); ++i) {
      if (run.scripted[i].kind == Clock::steady && run.scripted[i].name == run.scripted[i - 1].name)
        longest = std::max(longest, run.scripted[i].window.end - run.scripted[i - 1].window.begin);
    }
    return {Time{}, longest};
  }
  const Window window = clock == Clock::system ? run.system : run.steady;
  return {window.begin - origin, window.end - origin};
}

bool holds_most_events(const Profile& profile, Window window) {
  std::ptrdiff_t balance = 0;
  for (const Event& event : profile.trace->events) {
    if (is_clocked(profile, event)) balance += outside(window, event.start()) == Time{} ? 1 : -1;
  }
  return balance >= 0;
}

struct Cluster {
  Window window;
  size_t events = 0;
};

// Stretches of time that events cover, parted by gaps longer than `gap`.
std::vector<Cluster> find_clusters(const Profile& profile, Time gap) {
  const Time width = std::max(gap, kMillisecond);
  std::map<Int128, Cluster> buckets;
  Cluster* current = nullptr;
  Window current_range;
  for (const Event& event : profile.trace->events) {
    if (!is_clocked(profile, event)) continue;
    const Time start = event.start();
    if (current == nullptr || outside(current_range, start) != Time{}) {
      const Int128 bucket = (start + kFarthestTime).ps / width.ps;
      current = &buckets.try_emplace(bucket, Cluster{{start, start}}).first->second;
      current_range.begin = Time{bucket * width.ps} - kFarthestTime;
      current_range.end = current_range.begin + width - Time{1};
    }
    current->window = {std::min(current->window.begin, start), std::max(current->window.end, event.covered().end)};
    ++current->events;
  }
  std::vector<Cluster> clusters;
  for (const auto& entry : buckets) {
    const Cluster& next = entry.second;
    if (clusters.empty() || next.window.begin - clusters.back().window.end > gap) {
      clusters.push_back(next);
    } else {
      clusters.back().window.end = std::max(clusters.back().window.end, next.window.end);
      clusters.back().events += next.events;
    }
  }
  return clusters;
}

// How the events on the two sides of a gap relate. After a pause, the same threads go on, in order.
struct Sides {
  bool in_file_order = true;
  bool share_track = false;
  bool share_name = false;
  size_t fewer_events = 0;
};

Sides compare_sides(const Profile& profile, Time divide) {
  const Trace& trace = *profile.trace;
  std::vector<unsigned> track_sides(trace.tracks.size());
  std::vector<unsigned> label_sides(trace.labels.size());
  constexpr unsigned kBefore = 1;
  constexpr unsigned kAfter = 2;
  Sides sides;
  size_t before = 0;
  size_t after = 0;
  for (const Event& event : trace.events) {
    if (!is_clocked(profile, event)) continue;
    const unsigned side = event.start() < divide ? kBefore : kAfter;
    ++(side == kBefore ? before : after);
    if (side == kBefore && (track_sides[event.track] & kAfter) != 0) sides.in_file_order = false;
    track_sides[event.track] |= side;
    label_sides[event.label] |= side;
    if (track_sides[event.track] == (kBefore | kAfter)) sides.share_track = true;
    if (label_sides[event.label] == (kBefore | kAfter)) sides.share_name = true;
  }
  sides.fewer_events = std::min(before, after);
  return sides;
}

// Unrelated spans may be days apart, so only another epoch is certain.
std::optional<Severity> judge_sporadic_gap(const Profile& profile, const Cluster& first, const Cluster& second) {
  const Trace& trace = *profile.trace;
  const Time gap = second.window.begin - first.window.end;
  if (gap > kYear) return Severity::error;
  if (gap < kLongestLikelyPause) return std::nullopt;
  if (!trace.ids) {
    const bool is_lone = compare_sides(profile, second.window.begin).fewer_events == 1;
    if (is_lone && first.window.begin == Time{} && gap > kDay) return Severity::error;  // a start that was never set
    return is_lone || gap > kDay ? std::optional(Severity::warning) : std::nullopt;
  }
  const auto is_late = [&](EventIndex event) { return trace.events[event].start() >= second.window.begin; };
  for (EventIndex event = 0; event < trace.parents.size(); ++event) {
    const EventIndex parent = trace.parents[event];
    if (parent != kNoEvent && trace.events[event].is_span() && is_late(event) != is_late(parent))
      return Severity::warning;
  }
  return std::nullopt;
}

// Nothing for a pause, a warning where it could be either, an error otherwise.
std::optional<Severity> judge_gap(const Profile& profile, const Cluster& first, const Cluster& second) {
  if (profile.roles.trace.is_sporadic()) return judge_sporadic_gap(profile, first, second);
  const Time gap = second.window.begin - first.window.end;
  if (gap > kDay) return Severity::error;
  const Sides sides = compare_sides(profile, second.window.begin);
  if (!sides.in_file_order) return Severity::error;
  if (sides.share_track && sides.share_name && sides.fewer_events > 1) return std::nullopt;
  const bool unit_slip =
      sides.fewer_events == 1 && find_unit_slip(exactly(in_seconds(second.window.begin)), in_seconds(first.window));
  return gap < kLongestLikelyPause && !unit_slip ? Severity::warning : Severity::error;
}

}  // namespace

size_t count_clocked(const Profile& profile) {
  return static_cast<size_t>(
      std::ranges::count_if(profile.trace->events, [&](const Event& event) { return is_clocked(profile, event); }));
}

std::optional<ClockReference> run_reference(const Profile& profile, const RuleContext& context) {
  if (!context.run) return std::nullopt;
  const TraceRoles& roles = profile.roles.trace;
  const auto how = [](Clock clock, std::string_view known) {
    if (clock == Clock::relative)
      return std::string("the length of the run, since times count from the start of the session");
    return fmt::format("the {} clock, read around the run, which {}", clock == Clock::system ? "system" : "steady",
                       known);
  };
  if (const auto clock = context.run->scripted.empty() ? std::nullopt : main_scripted_clock(profile, *context.run))
    return ClockReference{clock->window, context.thresholds.clock_slack, "the run",
                          fmt::format("the scripted readings of {}", clock->name)};
  if (roles.clock != Clock::unknown) {
    return ClockReference{on_timeline(*context.run, roles.clock, roles.origin), context.thresholds.clock_slack,
                          "the run", how(roles.clock, "is the declared one")};
  }
  for (const Clock clock : {Clock::system, Clock::steady}) {
    const Window window = on_timeline(*context.run, clock, roles.origin);
    if (holds_most_events(profile, window)) {
      return ClockReference{window, std::max(kInferredClockSlack, context.thresholds.clock_slack), "the run",
                            how(clock, "most events fit")};
    }
  }
  return std::nullopt;
}

std::optional<ClockReference> session_reference(const Profile& profile, const RuleContext& context) {
  if (!profile.roles.trace.session) return std::nullopt;
  return ClockReference{*profile.roles.trace.session, context.thresholds.clock_slack, "the session",
                        "the session that the file records"};
}

std::optional<ClockReference> cluster_reference(const Profile& profile, const RuleContext& context,
                                                Findings& findings) {
  const Time void_gap = context.thresholds.void_gap;
  const std::vector<Cluster> clusters = find_clusters(profile, void_gap);
  if (clusters.size() < 2) return std::nullopt;
  const auto main = std::ranges::max_element(clusters, {}, &Cluster::events);
  const Time least_void = std::max(void_gap, length_of(main->window) * kVoidOverCluster);

  // Grow the main cluster across pauses. Judging a gap takes a pass over the events, so only so many are judged.
  constexpr size_t kMostEventsPassed = 200'000'000;
  size_t passed = 0;
  size_t not_judged = 0;
  ClockReference reference{main->window, least_void, "the other events", "the largest cluster of events",
                           Severity::warning};
  bool has_void = false;
  const auto is_pause = [&](const Cluster& first, const Cluster& second) {
    const Time gap = second.window.begin - first.window.end;
    if (gap <= least_void || (context.run && gap < elapsed(*context.run))) return true;
    passed += profile.trace->events.size();
    if (passed > kMostEventsPassed && gap <= kDay) {
      ++not_judged;
      return true;
    }
    const auto severity = judge_gap(profile, first, second);
    if (severity) reference.severity = std::min(reference.severity, *severity);
    has_void = has_void || severity;
    return !severity;
  };
  auto first = main;
  auto last = main;
  while (first != clusters.begin() && is_pause(*(first - 1), *first)) --first;
  while (last + 1 != clusters.end() && is_pause(*last, *(last + 1))) ++last;
  if (not_judged > 0) {
    findings.push_back(warning(
        Rule::check_partial, {profile.trace->path},
        fmt::format("The trace has so many long gaps that {} of them were taken for pauses unchecked.", not_judged)));
  }
  if (!has_void) return std::nullopt;
  reference.window = {first->window.begin, last->window.end};
  const Time longest_pause = profile.roles.trace.is_sporadic() ? kYear : kDay;
  if (clusters.back().window.begin - reference.window.end > longest_pause ||
      reference.window.begin - clusters.front().window.end > longest_pause) {
    reference.severity = Severity::error;
  }
  return reference;
}

}  // namespace tracegold
