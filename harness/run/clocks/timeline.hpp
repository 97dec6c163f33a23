// The script's time, as the calling thread sees it. Every function here is safe in a signal handler.
//
// All threads of a run share one time, so it never goes back between them, however one wakes another. Reads move it a
// tick. Only the conductor, a thread of tracegold, moves it further, and only while every thread waits.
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

// The entry of the calling thread, and that of its process's main thread.
Thread& own_thread();
Thread& main_thread();

// The entry that counts a CPU clock, such as another thread's. Null for one of a thread or process that is gone.
Thread* counter_of(clockid_t id);

// Takes a tick, and is logged. The caller has to let the timers fire: see read_clock. `counter` is for a CPU clock
// that may be another's.
std::int64_t take_reading(Clock clock, const Thread* counter);

// These leave no trace. A count is the script's time or CPU time, without an epoch.
std::int64_t count_of(Clock clock, const Thread* counter = nullptr);
std::int64_t shown_on(Clock clock, const Thread* counter = nullptr);

void log_sleep(std::int64_t began_ns, std::int64_t length_ns);

// The caller may have woken a thread, whose times its next reads would then shift by chance. Only repeatability rests
// on this.
void give_up_floor();

// A worker is any thread but the main one.
void count_workers(int change);
void start_process();
void end_thread();

void report(Breach breach, const char* program);

std::int64_t real_now(clockid_t id);

// A time beyond a century stands for "never", and is cut so that sums cannot overflow.
std::int64_t to_ns(const timespec& time);
timespec to_timespec(std::int64_t ns);

}  // namespace tracegold::clocks
