// number.coarse: a trace's times lie on a grid that is too coarse for what they measure.
#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "base/text/quoting.hpp"
#include "checks/clock/clock_reference.hpp"

namespace tracegold {
namespace {

// The largest step that some times all lie on, counted from the first of them.
class Grid {
 public:
  // Once the step is below `finest`, it is of no interest and costs no more divisions.
  void add(Time time, EventIndex event, Time finest) {
    if (!origin_) {
      origin_ = time;
      first_ = event;
    }
    const Time distance = magnitude(time - *origin_);
    if (too_fine_ || distance == Time{} || distance >= Event::kLongest) return;
    step_ = std::gcd(step_, static_cast<std::int64_t>(distance.ps));
    too_fine_ = step() < finest;
    if (distances_.size() < kMostKept && std::ranges::count(distances_, distance) == 0) distances_.push_back(distance);
  }

  [[nodiscard]] bool is_too_fine() const { return too_fine_; }
  [[nodiscard]] Time step() const { return {step_}; }
  [[nodiscard]] size_t distinct_distances() const { return distances_.size(); }
  [[nodiscard]] EventIndex first() const { return first_; }

 private:
  static constexpr size_t kMostKept = 64;
  std::optional<Time> origin_;
  std::int64_t step_ = 0;
  std::vector<Time> distances_;
  EventIndex first_ = 0;
  bool too_fine_ = false;
};

// Of a double between 2^60 and 2^61, where nanoseconds since 1970 are from 2006 to 2043.
constexpr Time kDoubleStep = kNanosecond * 256;

// Each time lies on the grid by chance once in 256, and a trace may have thousands of names.
bool is_of_a_double(const Grid& grid) {
  constexpr size_t kFewestDistances = 4;
  return grid.step() == kDoubleStep && grid.distinct_distances() >= kFewestDistances;
}

std::optional<Finding> find_double_grid(const Profile& profile) {
  const Trace& trace = *profile.trace;
  std::vector<Grid> by_label(trace.labels.size());
  EventIndex index = 0;
  for (const Event& event : trace.events) {
    if (Grid& grid = by_label[event.label]; !grid.is_too_fine() && is_clocked(profile, event))
      grid.add(event.start(), index, kDoubleStep);
    ++index;
  }
  std::vector<EventIndex> firsts;  // one for each name on that grid
  for (const Grid& grid : by_label) {
    if (is_of_a_double(grid)) firsts.push_back(grid.first());
  }
  if (firsts.empty()) return std::nullopt;
  // A device's timer might have that step, but no clock of a host has.
  const auto on_host = std::ranges::find_if(firsts, [&](EventIndex event) {
    return profile.roles.trace.labels[trace.events[event].label].runs_on == RunsOn::host;
  });
  const bool is_on_host = on_host != firsts.end();
  const EventIndex first = is_on_host ? *on_host : firsts.front();
  return (is_on_host ? error : warning)(
      Rule::number_coarse, place_of(trace, first),
      fmt::format("All starts of {} lie on a grid of 256 ns{}.\n"
                  "That is the step of a double that holds nanoseconds since 1970. Keep them in 64-bit integers.",
                  in_quotes(name_of(trace, first)), firsts.size() > 1 ? ", as do those of other names" : ""));
}

std::optional<Finding> find_coarse_timer(const Profile& profile) {
  // Times that are written by hand are round too, but they are few, and none of their spans lasts zero.
  constexpr size_t kFewestSpans = 8;
  constexpr size_t kManyDistances = 32;
  const Trace& trace = *profile.trace;
  Grid grid;
  size_t spans = 0;
  size_t empty = 0;
  EventIndex index = 0;
  for (const Event& event : trace.events) {
    if (event.is_span() && !event.lacks_duration && is_clocked(profile, event)) {
      grid.add(event.start(), index, kMillisecond);
      grid.add(event.end(), index, kMillisecond);
      if (grid.is_too_fine()) return std::nullopt;
      ++spans;
      empty += event.duration() == Time{} ? 1 : 0;
    }
    ++index;
  }
  if (spans < kFewestSpans || grid.distinct_distances() < (empty > 0 ? 2 : kManyDistances)) return std::nullopt;
  return warning(
      Rule::number_coarse, place_of(trace, grid.first()),
      fmt::format(
          "All {} spans start and end on a grid of {}{}.\nThe timer is that coarse, or its readings are rounded.",
          spans, spell(grid.step()), empty > 0 ? fmt::format(", and the duration is zero in {}", empty) : ""));
}

}  // namespace

void check_number_coarse(const Profile& profile, const RuleContext& /*context*/, Verdict& verdict) {
  if (!profile.trace) return;
  count_looked_at(verdict, Rule::number_coarse, count_clocked(profile));
  // A table rounds on purpose.
  auto finding = profile.roles.trace.is_from_rows() ? std::nullopt : find_coarse_timer(profile);
  if (!finding) finding = find_double_grid(profile);
  if (finding) verdict.findings.push_back(std::move(*finding));
}

}  // namespace tracegold
