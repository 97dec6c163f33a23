#include "checks/clock/scripted_clocks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/text/quoting.hpp"
#include "base/text/strings.hpp"
#include "checks/clock/clock_reference.hpp"

namespace tracegold {
namespace {

// A profiler may count on from a reading with another clock, and be off by its calibration. Epochs are hours apart.
constexpr Time kConversionSlack = kSecond;

using Census = std::map<std::string_view, size_t>;

// Of the clocks that could have given the reading, the first. Those of a quiet machine are equal.
const ClockStretch* clock_of(const RunWindow& run, Time reading) {
  const auto found = std::ranges::find_if(run.scripted, [&](const ClockStretch& clock) {
    return clock.kind != Clock::unknown && magnitude(outside(clock.window, reading)) <= kConversionSlack;
  });
  return found == run.scripted.end() ? nullptr : &*found;
}

// Events of no known clock are counted under the empty name. `bare` also tries a time without the origin, as when a
// reading was written as it came.
Census count_by_clock(const Profile& profile, const RunWindow& run, Time origin, bool bare) {
  Census census;
  for (const Event& event : profile.trace->events) {
    if (!is_clocked(profile, event)) continue;
    const ClockStretch* clock = clock_of(run, event.start() + origin);
    if (clock == nullptr && bare) clock = clock_of(run, event.start());
    ++census[clock != nullptr ? clock->name : ""];
  }
  return census;
}

}  // namespace

std::optional<ClockStretch> main_scripted_clock(const Profile& profile, const RunWindow& run) {
  const TraceRoles& roles = profile.roles.trace;
  Census census = count_by_clock(profile, run, roles.origin, false);
  std::optional<ClockStretch> main;
  for (const ClockStretch& clock : run.scripted) {
    if (census[clock.name] == 0 || (roles.clock != Clock::unknown && roles.clock != clock.kind)) continue;
    const Window window{clock.window.begin - roles.origin, clock.window.end - roles.origin};
    if (main && main->name == clock.name) {
      main->window = {std::min(main->window.begin, window.begin), std::max(main->window.end, window.end)};
    } else if (!main || census[clock.name] > census[main->name]) {
      main = {clock.name, clock.kind, window};
    }
  }
  return main;
}

std::string name_scripted_clocks(const Profile& profile, const RunWindow& run) {
  Census census = count_by_clock(profile, run, profile.roles.trace.origin, true);
  // Times that count from the session's start were taken from the clock under which all of them are explained.
  for (auto base = run.scripted.begin(); base != run.scripted.end() && census.contains(""); ++base) {
    Census relative = count_by_clock(profile, run, base->window.begin, true);
    if (!relative.contains("")) census = std::move(relative);
  }
  if (census.contains("") || census.size() < 2) return "";
  std::vector<std::pair<std::string_view, size_t>> clocks(census.begin(), census.end());
  std::ranges::stable_sort(clocks, {}, [](const auto& clock) { return clock.second; });
  std::vector<std::string> parts;
  for (const auto& [name, events] : clocks)
    parts.push_back(fmt::format("{} from {}", parts.empty() ? counted(events, "event") : std::to_string(events), name));
  return join(parts, ", ") + ".";
}

}  // namespace tracegold
