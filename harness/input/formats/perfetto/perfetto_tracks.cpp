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

std::optional<std::string_view> thread_in(std::string_view descriptor) {
  std::optional<std::string_view> thread;
  for_each_field(descriptor, [&](const Field& field) {
    if (key(field) == delimited(kTrackThread)) thread = field.bytes;
  });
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

ThreadDescription Tracks::add_thread(std::string_view descriptor) {
  ThreadDescription thread = parse_thread(descriptor);
  if (!thread.name.empty()) thread_names[{thread.pid, thread.tid}] = thread.name;
  return thread;
}

void Tracks::add_track(std::string_view descriptor) {
  std::uint64_t uuid = 0;
  for_each_field(descriptor, [&](const Field& field) {
    if (key(field) == varint(kTrackUuid)) uuid = field.bits;
  });
  TrackDescription& track = by_uuid[uuid];
  if (track.tid.empty()) track.tid = tid_of_track(uuid);
  std::optional<std::string_view> counter;
  for_each_field(descriptor, [&](const Field& field) {
    switch (key(field)) {
      case delimited(kTrackName):
      case delimited(kTrackStaticName):
      case delimited(kTrackAtraceName):
        track.name = text_value(field.bytes).text;
        break;
      case varint(kTrackParent):
        track.parent = field.bits;
        break;
      case delimited(kTrackProcess):
        track.pid = add_process(field.bytes);
        break;
      case delimited(kTrackThread): {
        const ThreadDescription thread = add_thread(field.bytes);
        track.pid = thread.pid;
        track.tid = thread.tid;
        break;
      }
      case delimited(kTrackCounter):
        counter = field.bytes;
        break;
      default:
        break;
    }
  });
  if (counter) track.counter = parse_counter(*counter, track.name);
}

void Tracks::find_processes() {
  constexpr int kMostAncestors = 64;  // ends a cycle of parents
  std::map<std::uint64_t, std::string> inherited;
  for (const auto& [uuid, track] : by_uuid) {
    const TrackDescription* ancestor = &track;
    for (int i = 0; i < kMostAncestors && ancestor->pid.empty() && ancestor->parent != 0; ++i) {
      const auto parent = by_uuid.find(ancestor->parent);
      if (parent == by_uuid.end()) break;
      ancestor = &parent->second;
    }
    if (ancestor != &track) inherited[uuid] = ancestor->pid;
  }
  for (const auto& [uuid, pid] : inherited) by_uuid[uuid].pid = pid;
}

}  // namespace tracegold::perfetto
