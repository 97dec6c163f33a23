// The memory that tracegold shares with every process of one run, and the variables that lead there.
// It starts as zeros. tracegold writes the script before the first process starts; all later changes are atomic.
#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <csignal>
#include <cstddef>
#include <cstdint>
#include <limits>

namespace tracegold::clocks {

constexpr const char* kStateVariable = "TRACEGOLD_CLOCKS";
// Names of programs, between colons, that may run on real clocks.
constexpr const char* kHelpersVariable = "TRACEGOLD_UNSCRIPTED";

// g++'s sanitizers would refuse to start behind another library, and take the cycle counter's trap for a crash. Their
// allocator, and clang's, would read the clock, so that a sanitized scenario had other times than a plain one.
constexpr std::array<const char*, 2> kSanitizerVariables{"ASAN_OPTIONS", "TSAN_OPTIONS"};
constexpr const char* kSanitizerOptions =
    "verify_asan_link_order=0:handle_segv=0:allocator_release_to_os_interval_ms=-1";

// As ClockId, whose header needs the C++ library.
enum class Clock : std::uint8_t { realtime, monotonic, monotonic_raw, boottime, tai, process_cpu, thread_cpu, cycles };
constexpr size_t kClockCount = static_cast<size_t>(Clock::cycles) + 1;

enum class Breach : std::uint8_t {
  none,
  static_program,
  go_program,
  foreign_program,
  privileged_program,
  no_trap,
  too_many_threads,
  too_many_timers,
  foreign_timer,
  // Samplers that no timer of the script drives.
  sampling_thread,
  sampling_process,
  sampling_kernel
};

constexpr std::int64_t kNeverNs = std::numeric_limits<std::int64_t>::max();

using Path = std::array<char, 4096>;

// Keeps the latest entries.
template <class Entry, size_t kSize>
struct Ring {
  std::atomic<std::uint64_t> count;
  std::array<Entry, kSize> entries;

  Entry& next() { return entries[count.fetch_add(1, std::memory_order_relaxed) % kSize]; }
};

// Only the first `used` entries were ever taken, so that the pages of the rest are never touched.
template <class Entry, size_t kSize>
struct Slots {
  std::atomic<std::uint32_t> used;
  std::array<Entry, kSize> entries;

  Entry* begin() { return entries.data(); }
  Entry* end() { return begin() + std::min<size_t>(used.load(std::memory_order_relaxed), kSize); }

  // `take` makes an entry its own if it is free. Null where none is.
  template <class Take>
  Entry* claim(const Take& take) {
    for (std::uint32_t i = 0; i < kSize; ++i) {
      if (!take(entries[i])) continue;
      for (std::uint32_t seen = used; seen <= i && !used.compare_exchange_weak(seen, i + 1);) {
      }
      return &entries[i];
    }
    return nullptr;
  }
};

// A thread of the run. Times with "real" in their name are of the real CLOCK_MONOTONIC.
struct Thread {
  enum class State : std::uint32_t {  // NOLINT(performance-enum-size): a futex
    running,
    waiting,  // for its deadline, or for something else until then
    due,      // its deadline has come, and the conductor lets it go on
    paused,   // until the others have done what is due
  };
  std::atomic<int> id;
  std::atomic<int> process;
  std::atomic<State> state;
  std::atomic<std::int64_t> cpu_ns;
  std::atomic<std::int64_t> process_cpu_ns;  // of a main thread
  std::atomic<bool> spins;                   // on the cycle counter, as idle workers do, so nobody waits for it

  std::atomic<bool> asks;  // its wait is only for all others to block or read a clock, and takes no time
  std::atomic<std::int64_t> deadline_ns;
  std::atomic<std::int64_t> real_deadline_ns;
  std::atomic<std::int64_t> real_next_look_ns;  // when it will see at the latest that it is due
  std::atomic<std::uintptr_t> condition;        // the variable that it waits on; zeroed when that is signalled
};

struct Timer {
  enum class Kind : std::uint8_t { interval, posix, descriptor };
  std::atomic<int> process;  // zero for a free entry
  Kind kind;
  int number;                // setitimer's `which`, or the descriptor
  Clock clock;               // that its absolute times are of
  std::uint32_t cpu_thread;  // for a CPU clock, the entry that counts it
  int signal;                // zero where `callback` or the descriptor gets the news, or nobody
  int target;                // the thread to signal; zero for the process
  sigval value;
  void (*callback)(sigval);
  std::atomic<std::int64_t> deadline_ns;  // in the script's time, or in CPU time
  std::atomic<std::int64_t> real_deadline_ns;
  std::int64_t interval_ns;
  std::atomic<std::int64_t> expiries;  // that were not passed on yet
  std::atomic<int> overruns;
};

struct SharedState {
  // To be changed with the layout, so that a library of another release stays out.
  static constexpr std::uint64_t kLayout = 2;

  struct Reading {
    std::int64_t at_ns;
    Clock clock;
  };
  struct Sleep {
    std::int64_t at_ns;
    std::int64_t length_ns;
  };

  std::uint64_t layout;
  std::int64_t tick_ns;
  std::array<std::int64_t, kClockCount> epochs_ns;
  std::int64_t jump_at_ns;
  std::array<std::int64_t, kClockCount> jump_by_ns;
  Path library;     // as LD_PRELOAD names it
  Path state_path;  // the value of kStateVariable
  Path helpers;     // the value of kHelpersVariable

  std::atomic<std::int64_t> now_ns;
  std::atomic<std::uint64_t> loads;

  // Only the first is kept.
  std::atomic<Breach> breach;
  Path breaching_program;

  // Tells a spin on the clock from a scenario that hangs.
  std::atomic<std::uint64_t> reads_since_sleep;
  std::atomic<std::uint64_t> reads_without_tick;
  std::atomic<std::uint64_t> expiries;
  std::atomic<bool> has_overtaken;  // the conductor gave up waiting for a thread that went on working

  // No later than the earliest deadline of any wait.
  std::atomic<std::int64_t> next_deadline_ns;
  std::atomic<std::uint32_t> changes;  // of waits and timers; the futex that wakes the conductor
  std::atomic<std::uint32_t> news;     // the futex that wakes the threads which pass expiries on
  std::atomic<std::uint32_t> condition_waits;
  Slots<Thread, 8192> threads;
  Slots<Timer, 1024> timers;

  std::array<std::array<std::atomic<std::uint64_t>, 2>, kClockCount> reads;
  Ring<Sleep, size_t{1} << 16> sleeps;
  Ring<Reading, size_t{1} << 20> readings;
};

}  // namespace tracegold::clocks
