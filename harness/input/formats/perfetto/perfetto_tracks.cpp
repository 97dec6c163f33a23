#include "input/formats/perfetto/perfetto_tracks.hpp"

#include <fmt/format.h>

#include "input/formats/perfetto/perfetto_fields.hpp"

namespace tracegold::perfetto {
namespace {

enum : std::uint8_t {
  kCounterType = 1,
  kCounterUnit = 3,
  kCounterMultiplier = 4,
  kCounterIncremental = 5,
  kCounterUnitName = 6
};
enum : std::uint8_t { kTypeThreadTime = 1, kTypeInstructions = 2 };
enum : std::uint8_t { kUnitNanoseconds = 1, kUnitBytes = 3 };

std::string id_text(const Field& field) { return std::to_string(static_cast<std::int64_t>(field.bits)); }

// Gives a built-in counter its name.
Counter parse_counter(std::string_view bytes, std::string& name) {
  Counter counter;
  std::string unit;
  for_each_field(bytes, [&](const Field& field) {
    if (key(field) == varint(kCounterType)) {
      counter.is_thread_time = field.bits == kTypeThreadTime;
      if (name.empty() && counter.is_thread_time) name = "thread_time";
      if (name.empty() && field.bits == kTypeInstructions) name = "thread_instruction_count";
    }
    if (key(field) == varint(kCounterUnit) && field.bits == kUnitNanoseconds) unit = "ns";
    if (key(field) == varint(kCounterUnit) && field.bits == kUnitBytes) unit = "bytes";
    if (key(field) == delimited(kCounterUnitName)) unit = text_value(field.bytes).text;
    if (key(field) == varint(kCounterMultiplier) && field.bits != 0)
      counter.multiplier = static_cast<std::int64_t>(field.bits);
    if (key(field) == varint(kCounterIncremental)) counter.incremental = field.bits != 0;
  });
  if (counter.is_thread_time) unit = "ns";
  counter.is_time = unit == "ns" || unit == "us" || unit == "ms" || unit == "s";
  counter.label = name.empty() ? "value" : name;
  if (!unit.empty()) counter.label += fmt::format(" ({})", unit);
  return counter;
}

}  // namespace

std::string tid_of_track(std::uint64_t uuid) { return fmt::format("#{}", uuid); }

ThreadDescription parse_thread(std::string_view bytes) {
  ThreadDescription thread{.pid = "0", .tid = "0"};
  for_each_field(bytes, [&](const Field& field) {
    if (key(field) == varint(kThreadPid)) thread.pid = id_text(field);
    if (key(field) == varint(kThreadTid)) thread.tid = id_text(field);
    if (key(field) == delimited(kThreadName)) thread.name = text_value(field.bytes).text;
    if (key(field) == varint(kThreadReferenceUs))
      thread.reference = kMicrosecond * static_cast<std::int64_t>(field.bits);
  });
  return thread;
}

struct Tracks::Parts {
  explicit Parts(std::string_view descriptor) {
    for_each_field(descriptor, [&](const Field& field) {
      if (key(field) == varint(kTrackUuid)) uuid = field.bits;
      if (key(field) == varint(kTrackParent)) parent = field.bits;
      if (field.wire != Wire::delimited) return;
      if (field.number == kTrackName || field.number == kTrackStaticName || field.number == kTrackAtraceName)
        name = field.bytes;
      if (field.number == kTrackProcess) process = field.bytes;
      if (field.number == kTrackThread) thread = field.bytes;
      if (field.number == kTrackCounter) counter = field.bytes;
    });
  }

  [[nodiscard]] std::string_view lack() const {
    if (thread && !integer_in(*thread, kThreadPid)) return "a thread without a pid";
    if (thread && !integer_in(*thread, kThreadTid)) return "a thread without a tid";
    if (!thread && process && !integer_in(*process, kProcessPid)) return "a process without a pid";
    return uuid == 0 && parent != 0 ? "a parent, which the default track cannot have" : "";
  }

  [[nodiscard]] Identity identity() const {
    ThreadDescription owner = thread ? parse_thread(*thread) : ThreadDescription{};
    if (!thread && process) owner.pid = std::to_string(integer_in(*process, kProcessPid).value_or(0));
    return {parent, owner.pid, owner.tid, counter.has_value()};
  }

  std::optional<std::uint64_t> uuid;
  std::uint64_t parent = 0;
  std::optional<std::string_view> name;
  std::optional<std::string_view> process;
  std::optional<std::string_view> thread;
  std::optional<std::string_view> counter;
};

std::optional<ThreadDescription> Tracks::thread_of(std::string_view descriptor) const {
  const Parts parts(descriptor);
  if (!parts.thread) return std::nullopt;
  ThreadDescription thread = parse_thread(*parts.thread);
  const auto track = by_uuid.find(parts.uuid.value_or(0));
  if (track != by_uuid.end() && track->second.tid.starts_with(thread.tid + " #")) thread.tid = track->second.tid;
  return thread;
}

std::string Tracks::add_process(std::string_view descriptor) {
  std::string pid = "0";
  std::string name;
  for_each_field(descriptor, [&](const Field& field) {
    if (key(field) == varint(kProcessPid)) pid = id_text(field);
    if (key(field) == delimited(kProcessName)) name = text_value(field.bytes).text;
  });
  if (!name.empty()) process_names[pid] = name;
  return pid;
}

void Tracks::add_thread(const ThreadDescription& thread) {
  if (!thread.name.empty()) thread_names[{thread.pid, thread.tid}] = thread.name;
}

std::optional<BadDescriptor> Tracks::add_track(std::string_view descriptor) {
  const Parts parts(descriptor);
  if (!parts.uuid) return BadDescriptor{"A track has no uuid."};
  const std::string_view lack = parts.lack();
  if (!lack.empty()) {
    if (!identities_.contains(*parts.uuid)) describe(*parts.uuid, parts);  // so that its events are still judged
    return BadDescriptor{fmt::format("Track {} has {}.", *parts.uuid, lack)};
  }
  const Identity identity = parts.identity();
  if (identities_.try_emplace(*parts.uuid, identity).first->second != identity)
    return BadDescriptor{fmt::format("Track {} had another parent, process, thread or kind before.", *parts.uuid),
                         true};
  describe(*parts.uuid, parts);
  return std::nullopt;
}

void Tracks::describe(std::uint64_t uuid, const Parts& parts) {
  TrackDescription& track = by_uuid[uuid];
  track.tid = tid_of_track(uuid);
  track.parent = parts.parent;
  if (parts.name) track.name = text_value(*parts.name).text;
  if (parts.process) track.pid = add_process(*parts.process);
  if (parts.thread) {
    ThreadDescription thread = parse_thread(*parts.thread);
    // A thread has one track. A second is another thread: a later one, or one in another namespace.
    if (!parts.counter && first_tracks_.try_emplace({thread.pid, thread.tid}, uuid).first->second != uuid)
      thread.tid += " " + tid_of_track(uuid);
    add_thread(thread);
    track.pid = thread.pid;
    track.tid = thread.tid;
    track.in_thread = true;
  }
  if (parts.counter) track.counter.emplace(parse_counter(*parts.counter, track.name)).track = uuid;
}

void Tracks::follow_parents() {
  constexpr int kMostAncestors = 100;  // as Perfetto has it
  for (auto& [uuid, track] : by_uuid) {
    std::uint64_t next = track.parent;
    for (int i = 0; i < kMostAncestors && next != 0 && by_uuid.contains(next); ++i) {
      const TrackDescription& ancestor = by_uuid.at(next);
      if (track.pid.empty()) {
        track.pid = ancestor.pid;
        track.in_thread = ancestor.in_thread;
      }
      next = ancestor.parent;
    }
    if (next == 0) continue;
    track.bad_ancestry = by_uuid.contains(next)
                             ? fmt::format("whose parents form a cycle, or a chain of more than {}", kMostAncestors)
                             : fmt::format("whose ancestor {} has no descriptor", next);
  }
}

}  // namespace tracegold::perfetto
