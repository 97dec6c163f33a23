#include "input/formats/perfetto/perfetto_clocks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <limits>

#include "input/formats/perfetto/perfetto_fields.hpp"

namespace tracegold::perfetto {
namespace {

enum : std::uint8_t { kSnapshotClocks = 1, kSnapshotPrimary = 2 };
enum : std::uint8_t { kClockId = 1, kClockCount = 2, kClockIncremental = 3, kClockUnit = 4 };

// The ids of the clocks that each sequence defines for itself.
enum : std::uint8_t { kFirstOfSequence = 64, kLastOfSequence = 127 };

// Real chains have two links: from a sequence's clock to MONOTONIC, and from there to BOOTTIME.
constexpr size_t kLongestChain = 16;

}  // namespace

bool is_of_sequence(ClockKey clock) {
  const auto id = static_cast<std::uint32_t>(clock);
  return id >= kFirstOfSequence && id <= kLastOfSequence;
}

ClockKey clock_key(std::uint32_t id, std::uint32_t sequence) {
  return is_of_sequence(id) ? ClockKey{sequence} << 32 | id : id;
}

std::string spell_clock(ClockKey clock) {
  constexpr std::array<std::string_view, 6> kBuiltIn{"REALTIME",         "REALTIME_COARSE", "MONOTONIC",
                                                     "MONOTONIC_COARSE", "MONOTONIC_RAW",   "BOOTTIME"};
  if (clock >= 1 && clock <= kBuiltIn.size()) return std::string(kBuiltIn[clock - 1]);
  if (!is_of_sequence(clock)) return fmt::format("clock {}", clock);
  return fmt::format("clock {} of sequence {}", static_cast<std::uint32_t>(clock), clock >> 32);
}

Snapshot parse_snapshot(std::string_view bytes, std::uint32_t sequence) {
  Snapshot snapshot;
  for_each_field(bytes, [&](const Field& clock) {
    if (key(clock) == varint(kSnapshotPrimary)) snapshot.primary = static_cast<std::uint32_t>(clock.bits);
    if (key(clock) != delimited(kSnapshotClocks)) return;
    Snapshot::Reading& reading = snapshot.readings.emplace_back();
    for_each_field(clock.bytes, [&](const Field& field) {
      if (key(field) == varint(kClockId)) reading.clock = clock_key(static_cast<std::uint32_t>(field.bits), sequence);
      if (key(field) == varint(kClockCount)) reading.count = field.bits;
      if (key(field) == varint(kClockIncremental)) reading.incremental = field.bits != 0;
      if (key(field) == varint(kClockUnit))
        reading.unit_ns = static_cast<std::uint32_t>(
            std::clamp<std::uint64_t>(field.bits, 1, std::numeric_limits<std::uint32_t>::max()));
    });
  });
  return snapshot;
}

void Clocks::add(const Snapshot& snapshot) {
  if (trace_clock_ == 0) trace_clock_ = snapshot.primary;
  std::map<ClockKey, Time>& times = snapshots_.emplace_back();
  for (const Snapshot::Reading& reading : snapshot.readings) {
    Domain& domain = domains_[reading.clock];
    domain.unit = kNanosecond * reading.unit_ns;
    domain.snapshots.push_back(snapshots_.size() - 1);
    times[reading.clock] = {domain.unit.ps * reading.count};
    coarsest_unit_ = std::max(coarsest_unit_, domain.unit);
  }
}

void Clocks::link(ClockKey clock, ClockKey next) {
  Domain& domain = domains_.at(clock);
  domain.next = &domains_.at(next);
  domain.distance = domain.next->distance + 1;
  for (const size_t index : domain.snapshots) {
    const std::map<ClockKey, Time>& times = snapshots_[index];
    if (!times.contains(next)) continue;
    domain.steps.push_back({times.at(clock), times.at(next) - times.at(clock)});
  }
  std::ranges::stable_sort(domain.steps, {}, &Step::from);
}

void Clocks::connect(ClockKey used) {
  if (trace_clock_ == 0 && domains_.contains(kBoottime)) trace_clock_ = kBoottime;
  if (trace_clock_ == 0) {
    const bool stands_for_another = is_of_sequence(used) && domains_.contains(used);
    trace_clock_ = stands_for_another ? snapshots_[domains_[used].snapshots[0]].begin()->first : used;
    // A clock that is not built in means nothing until a snapshot defines it.
    if (is_of_sequence(trace_clock_) || (trace_clock_ > kLastOfSequence && !domains_.contains(trace_clock_)))
      trace_clock_ = kBoottime;
  }
  // Breadth first, so that each clock gets the shortest chain.
  std::vector<bool> followed(snapshots_.size());
  std::vector<ClockKey> reached{trace_clock_};
  for (size_t i = 0; i < reached.size() && domains_[reached[i]].distance < kLongestChain; ++i) {
    for (const size_t index : domains_[reached[i]].snapshots) {
      if (followed[index]) continue;
      followed[index] = true;
      for (const auto& reading : snapshots_[index]) {
        if (reading.first == trace_clock_ || domains_.at(reading.first).next != nullptr) continue;
        link(reading.first, reached[i]);
        reached.push_back(reading.first);
      }
    }
  }
}

Time Clocks::unit_of(ClockKey clock) const {
  const auto found = domains_.find(clock);
  return found == domains_.end() ? kNanosecond : found->second.unit;
}

std::optional<Time> Clocks::convert(ClockKey clock, Time time) const {
  if (clock == trace_clock_) return time;
  const auto found = domains_.find(clock);
  if (found == domains_.end() || found->second.next == nullptr) return std::nullopt;
  for (const Domain* domain = &found->second; domain->next != nullptr; domain = domain->next) {
    // By the latest snapshot before it, or else by the first.
    const auto after = std::ranges::upper_bound(domain->steps, time, {}, &Step::from);
    time = time + (after == domain->steps.begin() ? after : after - 1)->offset;
  }
  return time;
}

std::optional<Time> Clocks::offset_of(ClockKey clock) const {
  const auto found = domains_.find(clock);
  if (found == domains_.end() || found->second.snapshots.empty()) return std::nullopt;
  const Time reading = snapshots_[found->second.snapshots[0]].at(clock);
  const auto converted = convert(clock, reading);
  return converted ? std::optional(reading - *converted) : std::nullopt;
}

}  // namespace tracegold::perfetto
