#include "checks/clock/condition_duration.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text/quoting.hpp"

namespace tracegold {
namespace {

// A profiler may read its clocks a few more times when it sees them jump, and each read is a tick of about 1 us.
constexpr double kExtraReadsSeconds = 16e-6;
// A cycle counter is calibrated against another clock, and each of those reads shifts the rate a little.
constexpr double kCalibrationShare = 1e-3;

void add_spans(const Profile& profile, Durations& durations) {
  const Trace& trace = *profile.trace;
  std::vector<std::vector<Measured>*> by_label(trace.labels.size());
  EventIndex index = 0;
  for (const Event& event : trace.events) {
    if (event.is_span()) {
      auto*& list = by_label[event.label];
      if (list == nullptr) list = &durations[in_quotes(name_of(trace, index))];
      list->push_back({{in_seconds(event.duration() - trace.tick), in_seconds(event.duration() + trace.tick)},
                       place_of(trace, index),
                       true});
    }
    ++index;
  }
}

void add_cells(const Profile& profile, size_t index, Durations& durations) {
  const DescribedTable& table = profile.roles.tables[index];
  if (table.columns.empty()) return;
  const size_t naming = naming_column(profile, index);
  for (size_t column = 0; column < table.columns.size(); ++column) {
    if (!is_duration(table.columns[column].quantity)) continue;
    for (size_t row = 0; row < table.rows.size(); ++row) {
      if (const auto value = reading(table, row, column)) {
        durations[fmt::format("{} of {}", in_quotes(table.columns[column].header),
                              in_quotes(table.rows[row].cells[naming].text))]
            .push_back({*value, place_of(table, row, column)});
      }
    }
  }
}

// A span that was open while the machine slept may hold that time, and a total drawn as a span may hold it often.
Interval awake(const Measured& measured, Time suspended) {
  if (suspended == Time{} || !measured.of_span) return measured.seconds;
  const double sleeps = std::max(std::round(middle(measured.seconds) / in_seconds(suspended)), 0.0);
  return measured.seconds - exactly(sleeps * in_seconds(suspended));
}

// Namesakes are paired by length, since a file that is sorted by time has another order after a step.
std::vector<const Measured*> by_length(const std::vector<Measured>& list, Time suspended) {
  std::vector<const Measured*> sorted;
  for (const Measured& measured : list) sorted.push_back(&measured);
  std::ranges::stable_sort(sorted, {}, [&](const Measured* measured) { return middle(awake(*measured, suspended)); });
  return sorted;
}

Interval allowed(const std::vector<std::vector<const Measured*>>& runs, size_t rank) {
  const Interval first = runs[0][rank]->seconds;
  double room = kExtraReadsSeconds + std::fabs(middle(first)) * kCalibrationShare;
  // Two runs show only a part of how far a racy time can stray.
  constexpr double kSpreads = 4;
  for (const auto& run : runs) room += kSpreads * std::fabs(middle(run[rank]->seconds) - middle(first));
  return first + Interval{-room, room};
}

}  // namespace

Durations durations_of(const Profile& profile) {
  Durations durations;
  if (profile.trace) {
    add_spans(profile, durations);
    if (!profile.roles.trace.is_from_rows()) return durations;
  }
  for (size_t i = 0; i < profile.roles.tables.size(); ++i) add_cells(profile, i, durations);
  for (const DescribedFigure& figure : profile.roles.figures) {
    if (const auto value = reading(figure.cell, figure); value && is_duration(figure.quantity))
      durations[in_quotes(figure.label)].push_back({*value, figure.place});
  }
  return durations;
}

void check_durations(std::span<const Durations* const> undisturbed, const Durations& disturbed, Time suspended,
                     Verdict& verdict) {
  Instances changed;
  size_t compared = 0;
  for (const auto& entry : disturbed) {
    std::vector<std::vector<const Measured*>> runs;
    for (const Durations* run : undisturbed) {
      if (const auto found = run->find(entry.first); found != run->end() && found->second.size() == entry.second.size())
        runs.push_back(by_length(found->second, suspended));
    }
    if (runs.empty() || runs.size() < undisturbed.size()) continue;  // a change in number is one of shape
    const std::vector<const Measured*> now = by_length(entry.second, suspended);
    compared += now.size();
    for (size_t rank = now.size(); rank-- > 0;) {
      const Interval value = awake(*now[rank], suspended);
      const Interval right = allowed(runs, rank);
      // A mean or a deviation holds some unknown part of the suspension.
      const bool may_grow = suspended != Time{} && !now[rank]->of_span;
      if (!below(value, right) && (may_grow || !below(right, value))) continue;
      changed.add([&] {
        return Example{now[rank]->place, fmt::format("{} is {}, and undisturbed {}.", entry.first,
                                                     spell_seconds(middle(now[rank]->seconds)),
                                                     spell_seconds(middle(runs[0][rank]->seconds)))};
      });
    }
  }
  count_looked_at(verdict, Rule::condition_duration, compared);
  changed.report(verdict.findings, Rule::condition_duration, Severity::error,
                 fmt::format("{} of {} changed, though the work took exactly as long as in the undisturbed run.",
                             changed.count(), counted(compared, "duration")),
                 "Time spans with the monotonic clock in 64-bit integers, and calibrate counters against it alone.");
}

}  // namespace tracegold
