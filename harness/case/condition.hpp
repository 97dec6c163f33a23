// What happens to real machines and never to a quiet one, and the clock script that stages it.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "model/run_window.hpp"
#include "run/process/clock_script.hpp"

namespace tracegold {

enum class Condition : std::uint8_t { apart, step_back, step_forward, suspend, long_uptime, comma_locale, time_zone };

// A leap second, and about what NTP corrects by stepping.
constexpr Time kStep = kSecond;
// Longer than any scenario, so that it can be told from the work in a span, and shorter than the gap between two
// epochs.
constexpr Time kSuspension = kSecond * 3600;

// In the order of Condition.
std::vector<std::string> condition_names();
std::string name_of(Condition condition);
// What was staged and how that comes about in real life, as sentences.
std::string_view story_of(Condition condition);

constexpr bool is_of_clocks(Condition condition) {
  return condition != Condition::comma_locale && condition != Condition::time_zone;
}
// Whether it strikes at one moment, as opposed to lasting for the whole run.
constexpr bool has_moment(Condition condition) { return is_of_clocks(condition) && condition != Condition::apart; }

// Of a machine that never slept and was never slewed: its steady clocks are equal, and so are its two system clocks.
ClockScript quiet_script();
ClockScript script_for(Condition condition, std::int64_t moment_ns);

// The time that a machine sleeps has really passed, so a profiler may count it or leave it out.
RunWindow with_suspension(RunWindow run);

}  // namespace tracegold
