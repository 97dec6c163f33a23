// memory.total and memory.free: replays each pool's allocations in the order of their times.
#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <map>
#include <span>
#include <tuple>
#include <unordered_map>
#include <utility>

#include "base/text/quoting.hpp"
#include "checks/rule.hpp"

namespace tracegold {
namespace {

struct Record {
  EventIndex event = 0;
  std::int64_t size = 0;
  std::optional<std::int64_t> total;
  std::optional<ArgumentStore::Code> address;
  bool mapped = false;  // a mapped file, which is reserved but is no part of the total
};

struct Pool {
  std::vector<Record> records;
  bool closed = false;  // nothing that is not recorded changes it
};

using Pools = std::map<std::tuple<std::string_view, std::optional<std::int64_t>, std::optional<std::int64_t>>, Pool>;

Pools pools_of(const Trace& trace, const TraceRoles& roles) {
  const MemoryRoles& keys = *roles.memory;
  Pools pools;
  trace.arguments.for_each([&](EventIndex index, const ArgumentStore::Row& row) {
    const Event& event = trace.events[index];
    if (!event.timed || roles.labels[event.label].kind != SpanKind::allocation) return;
    const std::vector<std::string>& present = trace.arguments.keys_of(row.form);
    const auto code = [&](const std::string& key) {
      const auto found = std::ranges::find(present, key);
      return found == present.end() ? std::nullopt
                                    : std::optional(row.codes[static_cast<size_t>(found - present.begin())]);
    };
    const auto integer = [&](const std::string& key) {
      const auto found = code(key);
      return found ? ArgumentStore::integer_of(*found) : std::nullopt;
    };
    const auto size = integer(keys.size_key);
    const auto kind = integer(keys.kind_key);
    Pool& pool = pools[{trace.tracks[event.track].pid, kind, integer(keys.device_key)}];
    pool.closed = roles.recording == Recording::one_session && kind == keys.closed_kind;
    Record record{.event = index};
    if (size) {
      record = {index, *size, integer(keys.total_key), code(keys.address_key)};
      record.mapped = *size > 0 && record.total == 0 && integer(keys.reserved_key) == size;
    }
    pool.records.push_back(record);
  });
  return pools;
}

class MemoryCheck {
 public:
  explicit MemoryCheck(const Trace& trace) : trace_(trace) {}

  void check_pool(Pool& pool, Verdict& verdict) {
    std::ranges::stable_sort(pool.records, {},
                             [&](const Record& record) { return trace_.events[record.event].start(); });
    check_frees(pool, verdict);
    std::erase_if(pool.records, [](const Record& record) { return record.mapped; });
    check_totals(pool, verdict);
  }

  void report(Findings& findings) const {
    for (const bool certain : {true, false}) {
      const Faults& faults = certain ? wrong_ : doubtful_;
      const Severity severity = certain ? Severity::error : Severity::warning;
      const std::string_view hint = certain ? "" : "Other threads, which may not be profiled, can cause this too.";
      faults.totals.report(findings, Rule::memory_total, severity,
                           fmt::format("The trace has {} whose running total does not follow from the one before.",
                                       counted(faults.totals.count(), "memory record")),
                           hint);
      faults.frees.report(
          findings, Rule::memory_free, severity,
          fmt::format("The trace has {} without a matching allocation.", counted(faults.frees.count(), "free")), hint);
    }
  }

 private:
  struct Faults {
    Instances totals;
    Instances frees;
  };

  // Also marks the frees of mapped files.
  void check_frees(Pool& pool, Verdict& verdict) {
    const Record& first = pool.records.front();
    const bool began_empty = pool.closed && first.total == first.size;
    std::unordered_map<ArgumentStore::Code, const Record*> latest;
    size_t frees = 0;
    for (Record& record : pool.records) {
      if (!record.address) continue;
      const Record* before = std::exchange(latest[*record.address], &record);
      if (record.size >= 0) continue;
      ++frees;
      const auto add = [&](const std::string& what) {
        (pool.closed ? wrong_ : doubtful_).frees.add([&] {
          return Example{place_of(trace_, record.event),
                         fmt::format("{} bytes are freed at {}, {}.", -record.size,
                                     abridge(trace_.arguments.value_of(*record.address).text), what)};
        });
      };
      const bool is_allocated = before != nullptr && before->size > 0;
      record.mapped = record.total == 0 && (!is_allocated || before->mapped);
      if (is_allocated) {
        if (before->size != -record.size) add(fmt::format("where {} were allocated", before->size));
      } else if (!record.mapped && (before != nullptr || began_empty)) {
        add(before != nullptr ? "which is free already" : "which was never allocated");
      }
      // It may as well be the last block from before the session, so the total after it is not known.
      if (record.mapped && !is_allocated) record = {.event = record.event, .size = record.size};
    }
    count_looked_at(verdict, Rule::memory_free, frees);
  }

  // A thread reads the clock after it has updated the total, so the records of several can be a little out of order.
  static bool follows_a_neighbour(std::span<const Record> records, size_t at, std::int64_t total_before) {
    constexpr size_t kReach = 64;
    const size_t first = at - std::min(at, kReach);
    return std::ranges::any_of(records.subspan(first, std::min(2 * kReach, records.size() - first)),
                               [&](const Record& other) { return other.total == total_before; });
  }

  void check_totals(const Pool& pool, Verdict& verdict) {
    const std::vector<Record>& records = pool.records;
    const auto track_of = [&](const Record& record) { return trace_.events[record.event].track; };
    const bool shared = std::ranges::adjacent_find(records, std::not_equal_to{}, track_of) != records.end();
    size_t steps = 0;
    for (size_t i = 1; i < records.size(); ++i) {
      const Record& record = records[i];
      const std::optional<std::int64_t> before = records[i - 1].total;
      if (!before || !record.total || (*before == kUnknown && *record.total == kUnknown)) continue;
      ++steps;
      const std::int64_t total = *record.total;
      const std::int64_t expected = *before + record.size;
      if (total == expected || (shared && follows_a_neighbour(records, i, total - record.size))) continue;
      (pool.closed && !shared ? wrong_ : doubtful_).totals.add([&] {
        return Example{place_of(trace_, record.event),
                       fmt::format("{:+} bytes make {}, but the total is {}.", record.size, expected, total)};
      });
    }
    count_looked_at(verdict, Rule::memory_total, steps);
  }

  static constexpr std::int64_t kUnknown = -1;

  const Trace& trace_;
  Faults wrong_;
  Faults doubtful_;
};

}  // namespace

void check_memory(const Profile& profile, const RuleContext& /*context*/, Verdict& verdict) {
  if (!profile.trace || !profile.roles.trace.memory) return;
  MemoryCheck check(*profile.trace);
  for (auto& entry : pools_of(*profile.trace, profile.roles.trace)) check.check_pool(entry.second, verdict);
  check.report(verdict.findings);
}

}  // namespace tracegold
