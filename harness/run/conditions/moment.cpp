#include "run/conditions/moment.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <vector>

#include "base/text/quoting.hpp"

namespace tracegold {
namespace {

struct Span {
  Window window;
  const std::string* name;
};

using Readings = std::array<std::vector<Time>, kClocks>;

std::int64_t middle_ns(Window window) {
  return static_cast<std::int64_t>((window.begin + window.end).ps / 2 / kNanosecond.ps);
}

// The longest first.
std::vector<Span> spans_of(const Profile& profile) {
  std::vector<Span> spans;
  if (!profile.trace) return spans;
  for (const Event& event : profile.trace->events) {
    if (!event.timed || !event.is_span() || event.duration() <= Time{}) continue;
    if (profile.roles.trace.labels[event.label].is_activity())
      spans.push_back({{event.start(), event.end()}, &profile.trace->labels[event.label].name});
  }
  std::ranges::stable_sort(spans, std::greater{}, [](const Span& span) { return length_of(span.window); });
  return spans;
}

// These two give what to add to a trace's time to get the script's.
std::optional<Time> offset_by_epoch(const Profile& profile, const std::vector<Span>& spans, const ClockScript& script,
                                    Window run) {
  for (const std::int64_t epoch_ns : script.epochs_ns) {
    if (epoch_ns == 0) continue;  // a CPU clock, which every relative trace would seem to fit
    const Time offset = profile.roles.trace.origin - kNanosecond * epoch_ns;
    const auto fits = [&](const Span& span) { return outside(run, span.window.end + offset) == Time{}; };
    if (static_cast<size_t>(std::ranges::count_if(spans, fits)) * 2 > spans.size()) return offset;
  }
  return std::nullopt;
}

// Every start and end was a reading of one clock, so their pattern recurs among that clock's readings.
std::optional<Time> offset_by_fit(const std::vector<Span>& spans, const Readings& readings, Time resolution) {
  constexpr size_t kMostEdges = 64;
  std::vector<Time> edges;
  for (size_t i = 0; i < spans.size() && edges.size() < kMostEdges; ++i)
    edges.insert(edges.end(), {spans[i].window.begin, spans[i].window.end});
  std::optional<Time> best;
  size_t fewest_misses = (edges.size() + 1) / 2;
  for (const std::vector<Time>& times : readings) {
    // Of equal fits the latest wins, since a program's start-up comes before what it profiles.
    for (auto first = times.rbegin(); first != times.rend() && fewest_misses > 0; ++first) {
      const Time offset = *first - edges[0];
      size_t misses = 0;
      for (size_t i = 1; i < edges.size() && misses < fewest_misses; ++i) {
        const auto next = std::ranges::lower_bound(times, edges[i] + offset - resolution);
        if (next == times.end() || *next > edges[i] + offset + resolution) ++misses;
      }
      if (misses >= fewest_misses) continue;
      fewest_misses = misses;
      best = offset;
    }
  }
  return best;
}

// The longest first.
std::vector<Window> sleeps_of(const ClockLog& log) {
  std::vector<Window> sleeps;
  for (const ClockLog::Sleep& sleep : log.sleeps) {
    if (sleep.length_ns > 0)
      sleeps.push_back({kNanosecond * sleep.at_ns, kNanosecond * (sleep.at_ns + sleep.length_ns)});
  }
  std::ranges::stable_sort(sleeps, std::greater{}, length_of);
  return sleeps;
}

std::optional<Moment> in_sleep_inside(const std::vector<Span>& spans, const std::vector<Window>& sleeps) {
  constexpr size_t kMostSleepsTried = 200;
  for (size_t i = 0; i < std::min(sleeps.size(), kMostSleepsTried); ++i) {
    const std::int64_t at_ns = middle_ns(sleeps[i]);
    const auto innermost = std::find_if(spans.rbegin(), spans.rend(), [&](const Span& span) {
      return outside(span.window, kNanosecond * at_ns) == Time{};
    });
    if (innermost != spans.rend()) return Moment{at_ns, "in a sleep inside " + in_quotes(*innermost->name), true};
  }
  return std::nullopt;
}

Moment without_spans(const ClockLog& log, const Readings& readings, const std::vector<Window>& sleeps) {
  if (log.readings.empty()) return {log.elapsed_ns / 2, "in the middle of the run"};
  for (const Window sleep : sleeps) {
    if (const std::int64_t at_ns = middle_ns(sleep);
        log.readings.front().at_ns < at_ns && at_ns < log.readings.back().at_ns)
      return {at_ns, "in the longest sleep", true};
  }
  const auto most = std::ranges::max_element(readings, {}, [](const auto& times) { return times.size(); });
  const Window between{(*most)[(most->size() - 1) / 2], (*most)[std::min((most->size() + 1) / 2, most->size() - 1)]};
  return {middle_ns(between),
          "amid the reads of " + std::string(kClockNames[static_cast<size_t>(most - readings.begin())])};
}

Readings readings_of(const ClockLog& log) {
  Readings readings;
  for (const ClockLog::Reading& reading : log.readings)
    readings[static_cast<size_t>(reading.clock)].push_back(kNanosecond * reading.at_ns);
  for (std::vector<Time>& times : readings) std::ranges::sort(times);
  return readings;
}

// None where the trace's times fit no clock.
std::vector<Span> spans_in_script_time(const Profile& profile, const ClockScript& script, const Readings& readings,
                                       Window run) {
  std::vector<Span> spans = spans_of(profile);
  if (spans.empty()) return {};
  auto offset = offset_by_epoch(profile, spans, script, run);
  if (!offset) offset = offset_by_fit(spans, readings, profile.trace->tick * 2);  // a start and a duration are rounded
  if (!offset) return {};
  for (Span& span : spans) span.window = {span.window.begin + *offset, span.window.end + *offset};
  return spans;
}

}  // namespace

Moment choose_moment(std::span<const Profile> outputs, const ClockScript& script, const ClockLog& log) {
  const Readings readings = readings_of(log);
  const std::vector<Window> sleeps = sleeps_of(log);
  const Window run{Time{}, kNanosecond * log.elapsed_ns};
  std::optional<Moment> in_span;
  for (const Profile& profile : outputs) {
    std::vector<Span> spans = spans_in_script_time(profile, script, readings, run);
    std::erase_if(spans,
                  [&](const Span& span) { return outside(run, (span.window.begin + span.window.end) / 2) != Time{}; });
    if (auto in_sleep = in_sleep_inside(spans, sleeps)) return std::move(*in_sleep);
    if (!in_span && !spans.empty()) in_span = {middle_ns(spans[0].window), "inside " + in_quotes(*spans[0].name)};
  }
  return in_span ? *in_span : without_spans(log, readings, sleeps);
}

bool has_missed(const Moment& moment, std::span<const Profile> outputs, const ClockScript& script,
                const ClockLog& log) {
  const auto holds = [&](Window window) { return outside(window, kNanosecond * moment.at_ns) == Time{}; };
  if (moment.in_sleep && std::ranges::none_of(sleeps_of(log), holds)) return true;
  const Readings readings = readings_of(log);
  bool has_spans = false;
  for (const Profile& profile : outputs) {
    const std::vector<Span> spans =
        spans_in_script_time(profile, script, readings, {Time{}, kNanosecond * log.elapsed_ns});
    if (std::ranges::any_of(spans, holds, &Span::window)) return false;
    has_spans = has_spans || !spans.empty();
  }
  return has_spans;
}

}  // namespace tracegold
