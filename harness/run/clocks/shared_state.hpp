// The memory that tracegold shares with every process of one run, and the variables that lead there.
// It starts as zeros. tracegold writes the script before the first process starts; all later changes are atomic.
#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>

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

enum class Breach : std::uint8_t { none, static_program, go_program, foreign_program, privileged_program, no_trap };

using Path = std::array<char, 4096>;

// Keeps the latest entries.
template <class Entry, size_t kSize>
struct Ring {
  std::atomic<std::uint64_t> count;
  std::array<Entry, kSize> entries;

  Entry& next() { return entries[count.fetch_add(1, std::memory_order_relaxed) % kSize]; }
};

struct SharedState {
  // To be changed with the layout, so that a library of another release stays out.
  static constexpr std::uint64_t kLayout = 1;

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

  // These tell a spin on the clock from a scenario that hangs.
  std::atomic<std::uint64_t> reads_since_sleep;
  std::atomic<std::int64_t> recent_read_real_ns;  // by the real CLOCK_MONOTONIC

  std::array<std::array<std::atomic<std::uint64_t>, 2>, kClockCount> reads;
  Ring<Sleep, size_t{1} << 16> sleeps;
  Ring<Reading, size_t{1} << 20> readings;
};

}  // namespace tracegold::clocks
