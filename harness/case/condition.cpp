#include "case/condition.hpp"

#include <algorithm>
#include <array>

namespace tracegold {
namespace {

struct Entry {
  std::string_view name;
  std::string_view story;
};

constexpr std::array<Entry, 7> kEntries{{
    {"apart", "Every clock had its own epoch, as on a machine that has been suspended or slewed by NTP."},
    {"step-back", "The system clock was set back by 1 s, as NTP, a leap second or an administrator does."},
    {"step-forward", "The system clock was set forward by 1 s, as NTP does after a boot or a migration."},
    {"suspend",
     "The system and boot clocks jumped by an hour and the monotonic one did not, as when a laptop's lid is closed."},
    {"long-uptime",
     "The steady clocks passed multiples of 2^32 ns, us and ms, as on a server that is up for 149 days."},
    {"comma-locale", "The locale had a decimal comma, as for users in most of Europe and South America."},
    {"time-zone", "The time zone was 5:45 ahead of UTC, as in Nepal. CI machines run in UTC, and few users do."},
}};

// A multiple of 2^32 ms is one of 2^32 us and ns too. The third is the first above 2^53 ns, where a double loses
// digits.
constexpr std::int64_t kWrapOfMillisecondsNs = (std::int64_t{1} << 32) * 1'000'000;
constexpr std::int64_t kLongUptimeNs = 3 * kWrapOfMillisecondsNs;

std::int64_t& of(NanosecondsByClock& values, ClockId clock) { return values[static_cast<size_t>(clock)]; }

void jump(ClockScript& script, std::initializer_list<ClockId> clocks, Time by) {
  for (const ClockId clock : clocks) of(script.jump->by_ns, clock) = static_cast<std::int64_t>(by.ps / kNanosecond.ps);
}

}  // namespace

std::vector<std::string> condition_names() {
  std::vector<std::string> names;
  for (const Entry& entry : kEntries) names.emplace_back(entry.name);
  return names;
}

std::string name_of(Condition condition) { return std::string(kEntries.at(static_cast<size_t>(condition)).name); }

std::string_view story_of(Condition condition) { return kEntries.at(static_cast<size_t>(condition)).story; }

ClockScript quiet_script() {
  ClockScript script;
  for (const ClockId clock : {ClockId::monotonic_raw, ClockId::boottime})
    of(script.epochs_ns, clock) = of(script.epochs_ns, ClockId::monotonic);
  of(script.epochs_ns, ClockId::tai) = of(script.epochs_ns, ClockId::realtime);
  return script;
}

ClockScript script_for(Condition condition, std::int64_t moment_ns) {
  if (condition == Condition::apart) return {};
  ClockScript script = quiet_script();
  // Also where no clock jumps, so that the log counts the reads on either side of the moment.
  if (has_moment(condition)) script.jump = {.at_ns = moment_ns};
  if (condition == Condition::step_back) jump(script, {ClockId::realtime, ClockId::tai}, Time{} - kStep);
  if (condition == Condition::step_forward) jump(script, {ClockId::realtime, ClockId::tai}, kStep);
  if (condition == Condition::suspend) jump(script, {ClockId::realtime, ClockId::tai, ClockId::boottime}, kSuspension);
  if (condition == Condition::long_uptime) {
    for (const ClockId clock : {ClockId::monotonic, ClockId::monotonic_raw, ClockId::boottime})
      of(script.epochs_ns, clock) = kLongUptimeNs - moment_ns;
    of(script.epochs_ns, ClockId::cycles) = kLongUptimeNs + kWrapOfMillisecondsNs - moment_ns;
  }
  return script;
}

RunWindow with_suspension(RunWindow run) {
  const Time length = elapsed(run) + kSuspension;
  for (Window* window : {&run.system, &run.steady}) window->end = window->begin + length;
  // A clock's two stretches, which are listed together, become one.
  const auto same_clock = [](const ClockStretch& a, const ClockStretch& b) { return a.name == b.name; };
  run.scripted.erase(std::unique(run.scripted.begin(), run.scripted.end(), same_clock), run.scripted.end());
  for (ClockStretch& stretch : run.scripted) {
    const bool only_after = stretch.window.begin == run.system.begin + kSuspension ||
                            stretch.window.begin == run.steady.begin + kSuspension;
    if (only_after) stretch.window.begin = stretch.window.begin - kSuspension;
    stretch.window.end = stretch.window.begin + length;
  }
  return run;
}

}  // namespace tracegold
