// What a scenario's clocks say when they are scripted, and what they were asked.
//
// All clocks follow one counter, the script's time, which starts at zero. A read advances it by a tick, and a sleep by
// exactly its length. A clock reads as its epoch plus that time.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tracegold {

enum class ClockId : std::uint8_t {
  realtime,
  monotonic,
  monotonic_raw,
  boottime,
  tai,
  process_cpu,
  thread_cpu,
  cycles
};
constexpr size_t kClocks = static_cast<size_t>(ClockId::cycles) + 1;

// In the order of ClockId. The cycle counter counts once in a nanosecond.
using NanosecondsByClock = std::array<std::int64_t, kClocks>;
constexpr std::array<std::string_view, kClocks> kClockNames{
    "CLOCK_REALTIME", "CLOCK_MONOTONIC",          "CLOCK_MONOTONIC_RAW",     "CLOCK_BOOTTIME",
    "CLOCK_TAI",      "CLOCK_PROCESS_CPUTIME_ID", "CLOCK_THREAD_CPUTIME_ID", "the cycle counter"};

// Not round, so that a lost nanosecond shows, and more than a microsecond, so that every read shows in any trace.
constexpr std::int64_t kTickNs = 1009;

// Goldens hold these numbers, so they can never change. Hours lie between any two, so that a time names its clock.
constexpr NanosecondsByClock kScriptedEpochsNs{1'750'000'000'000'000'000,
                                               20'000'000'000'000,
                                               30'000'000'000'000,
                                               50'000'000'000'000,
                                               1'750'010'000'000'000'000,
                                               0,
                                               0,
                                               70'000'000'000'000};

struct ClockScript {
  // Clocks are set forward or back, once the script's time has reached `at_ns`. That may be in the middle of a sleep.
  struct Jump {
    std::int64_t at_ns = 0;
    NanosecondsByClock by_ns{};
  };

  NanosecondsByClock epochs_ns = kScriptedEpochsNs;
  std::optional<Jump> jump;
};

struct ClockLog {
  struct Reading {
    std::int64_t at_ns = 0;  // the script's time
    ClockId clock = ClockId::realtime;
  };
  struct Sleep {
    std::int64_t at_ns = 0;
    std::int64_t length_ns = 0;
  };

  std::int64_t elapsed_ns = 0;
  // For each clock, how often it was read before the jump and after it. Without a jump, all reads are before.
  std::array<std::array<std::uint64_t, 2>, kClocks> reads{};
  // In order. Of a scenario that reads millions of times, only the latest.
  std::vector<Reading> readings;
  std::vector<Sleep> sleeps;
  std::uint64_t expiries = 0;            // of timers
  std::uint64_t reads_without_tick = 0;  // by workers
  bool has_overtaken = false;            // time moved on while a thread was still at work

  // Why the script did not hold, as a sentence with its remedy. Empty where it held.
  std::string breach;
  bool has_free_sampler = false;  // the breach is a sampler that the script does not drive
};

}  // namespace tracegold
