// time.negative: a duration or self time is below zero.
#include <fmt/format.h>

#include <utility>

#include "base/text/quoting.hpp"
#include "base/text/strings.hpp"
#include "checks/role_advice.hpp"
#include "checks/rule.hpp"
#include "checks/stack/stack_weights.hpp"
#include "model/table/series.hpp"

namespace tracegold {
namespace {

// Subtracting doubles that should be equal leaves about this much; no clock resolves it.
constexpr double kSmallestRealTime = 1e-13;

// Where ids are used again, the end of a span from before the session can meet the begin of one that outlasts it.
bool may_be_two_spans(const Profile& profile, EventIndex begin) {
  const Trace& trace = *profile.trace;
  const Event& event = trace.events[begin];
  return profile.roles.trace.recording == Recording::cut_at_edges && event.is_async() &&
         trace.events[end_of(trace, begin)].track != event.track;
}

size_t check_trace(const Profile& profile, Instances& negative, Instances& doubtful) {
  const Trace& trace = *profile.trace;
  size_t spans = 0;
  EventIndex index = 0;
  for (const Event& event : trace.events) {
    spans += event.is_span() ? 1 : 0;
    // Two halves may have been rounded apart, each by the clock of its own writer.
    if (event.duration() < Time{} && (!event.paired || magnitude(event.duration()) >= trace.tick)) {
      (may_be_two_spans(profile, index) ? doubtful : negative).add([&] {
        const Time duration =
            event.paired ? trace.events[end_of(trace, index)].start() - event.start() : event.duration();
        return Example{
            place_of(trace, index),
            fmt::format("{} ends {}{} before it starts.", in_quotes(name_of(trace, index)),
                        magnitude(duration) == Event::kLongest ? "more than " : "", spell(magnitude(duration)))};
      });
    }
    ++index;
  }
  return spans;
}

// Samples are taken on another thread, and can be written slightly out of order.
constexpr Time kLargestStepBack = kMillisecond;

size_t check_samples(const Trace& trace, Instances& negative) {
  if (std::ranges::none_of(trace.tracks, &Track::sampled)) return 0;
  std::vector<std::optional<Time>> latest(trace.tracks.size(),
                                          trace.session ? std::optional(trace.session->begin) : std::nullopt);
  size_t samples = 0;
  for (EventIndex index = 0; index < trace.events.size(); ++index) {
    const Event& sample = trace.events[index];
    if (!sample.timed || !trace.tracks[sample.track].sampled) continue;
    ++samples;
    const Time step = sample.start() - std::exchange(latest[sample.track], sample.start()).value_or(sample.start());
    if (step >= Time{} - kLargestStepBack) continue;
    negative.add([&] {
      return Example{place_of(trace, index), fmt::format("A sample of {} is {} earlier than the one before it.",
                                                         in_quotes(name_of(trace, index)), spell(magnitude(step)))};
    });
  }
  return samples;
}

size_t check_series(const Series& series, Instances& negative) {
  const bool self = contains(lower_case(series.label), "self");
  size_t times = 0;
  for (size_t row = 0; row < series.size; ++row) {
    const Cell& cell = series.cell(row);
    times += cell.is_number ? 1 : 0;
    const double value = cell.value();
    const bool means_none = value == -1 && cell.unit == Unit::none && !self;
    if (!cell.is_number || means_none || value * size_of(unit_of(cell, series.meaning)) > -kSmallestRealTime) continue;
    negative.add([&] {
      const Place place = series.place(row);
      return Example{place, fmt::format("{} is {}.", place.path, abridge(cell.text, 40))};
    });
  }
  return times;
}

// Samples, bytes and objects cannot be negative any more than time can.
void check_call_graph(const Profile& profile, Verdict& verdict) {
  Instances negative;
  const size_t weights = for_each_stated_weight(profile, [&](const StatedWeight& weight) {
    const std::string& text = weight.written.text;
    if (weight.kind.may_be_signed || is_unusable_weight(text) || parse_weight(text) >= Weight{}) return;
    negative.add([&] {
      return Example{weight.written.place, fmt::format("{} is {}.", weight.label, abridge(text, 40))};
    });
  });
  if (const auto duration = stated_duration(profile); duration && *duration < Time{}) {
    negative.add([&] {
      return Example{{}, fmt::format("The session ends {} before it starts.", spell(magnitude(*duration)))};
    });
  }
  count_looked_at(verdict, Rule::time_negative, weights);
  negative.report(verdict.findings, Rule::time_negative, Severity::error,
                  fmt::format("The profile has {} below zero.", counted(negative.count(), "value")),
                  "Look for a counter that overflowed, or for callees that are subtracted from their caller twice.");
}

// For a series whose header names no unit. A lone figure has no role to declare.
std::string advice_on_bare_header(const Profile& profile, const Series& series) {
  for (size_t table = 0; table < profile.roles.tables.size(); ++table) {
    const std::vector<Column>& columns = profile.roles.tables[table].columns;
    for (size_t column = 0; column < columns.size(); ++column) {
      if (&columns[column] == &series.meaning)
        return fmt::format(" If it is no time, {}.", advise_column_role(profile, table, column, "none"));
    }
  }
  return "";
}

}  // namespace

void check_time_negative(const Profile& profile, const RuleContext& /*context*/, Verdict& verdict) {
  check_call_graph(profile, verdict);
  Instances negative;
  Instances unsure;
  Instances doubtful;
  size_t times = profile.trace ? check_trace(profile, negative, doubtful) + check_samples(*profile.trace, negative) : 0;
  std::string advice;
  for_each_series(profile, [&](const Series& series) {
    if (!is_duration(series.meaning.quantity)) return;
    const size_t earlier = unsure.count();
    times += check_series(series, series.meaning.may_be_signed ? unsure : negative);
    if (advice.empty() && unsure.count() > earlier) advice = advice_on_bare_header(profile, series);
  });
  count_looked_at(verdict, Rule::time_negative, times);
  negative.report(verdict.findings, Rule::time_negative, Severity::error,
                  fmt::format("{} of {} {} below zero.", negative.count(), counted(times, "duration"),
                              negative.count() == 1 ? "is" : "are"),
                  "Look for a start and end that are swapped, are rounded apart or come from two clocks.");
  unsure.report(verdict.findings, Rule::time_negative, Severity::warning,
                fmt::format("Below zero: {} that may be a time.", counted(unsure.count(), "value")),
                "The header names no unit." + advice);
  doubtful.report(
      verdict.findings, Rule::time_negative, Severity::warning,
      fmt::format("The trace has {} with the end before the start.", counted(doubtful.count(), "async span")),
      "These may also be the halves of two spans with one id that the recording cut.");
  if (!profile.trace) return;
  const Trace& trace = *profile.trace;
  Instances backwards;
  for (const Link& halves : trace.written_backwards) {
    backwards.add([&] {
      return Example{
          place_of(trace, halves.from),
          fmt::format("{} is followed by an end {} before its start.", in_quotes(name_of(trace, halves.from)),
                      spell(trace.events[halves.from].start() - trace.events[halves.to].start()))};
    });
  }
  backwards.report(verdict.findings, Rule::time_negative, Severity::warning,
                   fmt::format("In the order of writing, the trace has {} with the end before the start.",
                               counted(backwards.count(), "span")),
                   "Viewers sort by time, and give that end to another span.");
}

}  // namespace tracegold
