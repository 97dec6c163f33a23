// The clocks of a Perfetto trace. A snapshot reads several at one moment, and a chain of snapshots converts a time.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "base/numbers/time.hpp"

namespace tracegold::perfetto {

enum : std::uint8_t { kRealtime = 1, kMonotonic = 3, kBoottime = 6 };

// A clock's id, with its sequence where the id is one of those that each sequence defines for itself.
using ClockKey = std::uint64_t;
ClockKey clock_key(std::uint32_t id, std::uint32_t sequence);
bool is_of_sequence(ClockKey clock);
std::string spell_clock(ClockKey clock);

struct Snapshot {
  struct Reading {
    ClockKey clock = 0;
    std::uint64_t count = 0;
    std::uint32_t unit_ns = 1;
    bool incremental = false;  // a packet states the time since the one before it
  };
  std::vector<Reading> readings;
  std::uint32_t primary = 0;
};

Snapshot parse_snapshot(std::string_view bytes, std::uint32_t sequence);

class Clocks {
 public:
  void add(const Snapshot& snapshot);
  // After the last snapshot. `used` is the trace's clock where the snapshots name none.
  void connect(ClockKey used);

  [[nodiscard]] ClockKey trace_clock() const { return trace_clock_; }
  [[nodiscard]] Time coarsest_unit() const { return coarsest_unit_; }
  [[nodiscard]] Time unit_of(ClockKey clock) const;
  // On the trace's clock. Nothing where no chain of snapshots leads there.
  [[nodiscard]] std::optional<Time> convert(ClockKey clock, Time time) const;
  // What to add to a time of the trace to get this clock's reading, at the first snapshot that has it.
  [[nodiscard]] std::optional<Time> offset_of(ClockKey clock) const;

 private:
  struct Step {
    Time from;
    Time offset;
  };
  struct Domain {
    Time unit = kNanosecond;
    std::vector<size_t> snapshots;
    const Domain* next = nullptr;  // on the way to the trace's clock
    size_t distance = 0;
    std::vector<Step> steps;  // to `next`, sorted
  };

  void link(ClockKey clock, ClockKey next);

  std::vector<std::map<ClockKey, Time>> snapshots_;
  std::unordered_map<ClockKey, Domain> domains_;
  ClockKey trace_clock_ = 0;
  Time coarsest_unit_ = kNanosecond;
};

}  // namespace tracegold::perfetto
