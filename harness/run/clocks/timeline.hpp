// The script's time, as the calling thread sees it. Every function here is safe in a signal handler.
//
// The main thread of a process moves the time that all share. Any other thread is a worker: it follows that time and
// may run ahead on its own, and others learn of that only when it wakes one of them or ends. So a thread that idles in
// the background shifts nobody's times.
#pragma once

#include <cstdint>
#include <ctime>
#include <optional>

#include "run/clocks/shared_state.hpp"

namespace tracegold::clocks {

constexpr std::int64_t kMicrosecond = 1000;
constexpr std::int64_t kMillisecond = 1000 * kMicrosecond;
constexpr std::int64_t kSecond = 1000 * kMillisecond;

// Null outside a run, where every call is passed on. The functions below need it.
extern SharedState* state;

// Empty for a clock that the script does not have, such as a device's.
std::optional<Clock> clock_of(clockid_t id);

// Takes a tick, and is logged.
std::int64_t read_clock(Clock clock);

// These two leave no trace.
std::int64_t script_now();
std::int64_t shown_at(Clock clock, std::int64_t script_ns);

void finish_sleep(std::int64_t began_ns, std::int64_t length_ns);

// Brings the shared time up to this thread's.
void hand_over();

void count_workers(int change);
void restart_after_fork();

void report(Breach breach, const char* program);

std::int64_t real_now(clockid_t id);

// A time beyond a century stands for "never", and is cut so that sums cannot overflow.
std::int64_t to_ns(const timespec& time);
timespec to_timespec(std::int64_t ns);

}  // namespace tracegold::clocks
