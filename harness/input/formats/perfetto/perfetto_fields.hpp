// The numbers of Perfetto's fields, from protos/perfetto/trace/.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "input/proto/wire.hpp"

namespace tracegold::perfetto {

using namespace proto;

enum : std::uint8_t { kTracePacket = 1 };
enum : std::uint8_t {
  kPacketUid = 3,
  kPacketChromeEvents = 5,
  kPacketSnapshot = 6,
  kPacketTimestamp = 8,
  kPacketSequence = 10,
  kPacketEvent = 11,
  kPacketInterned = 12,
  kPacketFlags = 13,
  kPacketConfig = 33,
  kPacketStats = 35,
  kPacketCleared = 41,
  kPacketDropped = 42,
  kPacketProcess = 43,
  kPacketThread = 44,
  kPacketCompressed = 50,
  kPacketClock = 58,
  kPacketDefaults = 59,
  kPacketTrack = 60,
  kPacketServiceEvent = 69,
  kPacketPid = 79,
  kPacketMachine = 98
};
// The defaults of a sequence use the same numbers.
enum : std::uint8_t {
  kEventDeltaUs = 1,
  kEventCategoryIds = 3,
  kEventAnnotations = 4,
  kEventTask = 5,
  kEventLegacy = 6,
  kEventType = 9,
  kEventNameId = 10,
  kEventTrack = 11,
  kEventExtraIntegers = 12,
  kEventAbsoluteUs = 16,
  kEventLog = 21,
  kEventCategories = 22,
  kEventName = 23,
  kEventInteger = 30,
  kEventExtraIntegerTracks = 31,
  kEventLocationId = 34,
  kEventOldFlows = 36,
  kEventOldEndingFlows = 42,
  kEventReal = 44,
  kEventExtraRealTracks = 45,
  kEventExtraReals = 46,
  kEventFlows = 47,
  kEventEndingFlows = 48,
  kEventCorrelationId = 54,
  kEventCallstackId = 56
};
// The tables of interned data.
enum : std::uint8_t {
  kInternedCategories = 1,
  kInternedNames = 2,
  kInternedAnnotationNames = 3,
  kInternedLocations = 4,
  kInternedCallstacks = 7,
  kInternedLogBodies = 20,
  kInternedAnnotationTexts = 29,
  kInternedCorrelations = 43
};
enum : std::uint8_t {
  kTrackUuid = 1,
  kTrackName = 2,
  kTrackProcess = 3,
  kTrackThread = 4,
  kTrackParent = 5,
  kTrackCounter = 8,
  kTrackStaticName = 10,
  kTrackAtraceName = 13
};
enum : std::uint8_t { kProcessPid = 1, kProcessName = 6 };
enum : std::uint8_t { kThreadPid = 1, kThreadTid = 2, kThreadName = 5, kThreadReferenceUs = 6 };

inline std::optional<std::uint64_t> integer_in(std::string_view message, std::uint32_t number) {
  std::optional<std::uint64_t> integer;
  for_each_field(message, [&](const Field& field) {
    if (key(field) == varint(number)) integer = field.bits;
  });
  return integer;
}

}  // namespace tracegold::perfetto
