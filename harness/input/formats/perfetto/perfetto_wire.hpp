// The numbers of Perfetto's fields, from protos/perfetto/trace/, and a walk over a message that allocates nothing.
#pragma once

#include <protozero/pbf_reader.hpp>

#include <cstdint>
#include <string_view>
#include <vector>

#include "input/proto/protobuf.hpp"

namespace tracegold::perfetto {

using Field = Message::Field;
using Wire = Message::Wire;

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
  kEventLegacy = 6,
  kEventType = 9,
  kEventNameId = 10,
  kEventTrack = 11,
  kEventExtraIntegers = 12,
  kEventAbsoluteUs = 16,
  kEventCategories = 22,
  kEventName = 23,
  kEventInteger = 30,
  kEventExtraIntegerTracks = 31,
  kEventOldFlows = 36,
  kEventOldEndingFlows = 42,
  kEventReal = 44,
  kEventExtraRealTracks = 45,
  kEventExtraReals = 46,
  kEventFlows = 47,
  kEventEndingFlows = 48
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

// A field's number and wire type in one, to switch on. With another wire type, a field is an unknown one.
constexpr std::uint32_t key(std::uint32_t number, Wire wire) { return number * 4 + static_cast<std::uint32_t>(wire); }
constexpr std::uint32_t key(const Field& field) { return key(field.number, field.wire); }
constexpr std::uint32_t varint(std::uint32_t number) { return key(number, Wire::varint); }
constexpr std::uint32_t fixed64(std::uint32_t number) { return key(number, Wire::fixed64); }
constexpr std::uint32_t delimited(std::uint32_t number) { return key(number, Wire::delimited); }

// Throws protozero::exception where the message is damaged.
template <class Visit>
void for_each_field(std::string_view message, const Visit& visit) {
  if (message.empty()) return;
  for (protozero::pbf_reader reader(message.data(), message.size()); reader.next();) {
    Field field{reader.tag()};
    if (reader.wire_type() == protozero::pbf_wire_type::varint) {
      field.bits = reader.get_uint64();
    } else if (reader.wire_type() == protozero::pbf_wire_type::length_delimited) {
      const protozero::data_view view = reader.get_view();
      field.wire = Wire::delimited;
      field.bytes = {view.data(), view.size()};
    } else {
      field.wire = reader.wire_type() == protozero::pbf_wire_type::fixed64 ? Wire::fixed64 : Wire::fixed32;
      field.bits = field.wire == Wire::fixed64 ? reader.get_fixed64() : reader.get_fixed32();
    }
    visit(field);
  }
}

// One element of a repeated number, or all of them where they are packed.
inline void append_numbers(const Field& field, Wire element, std::vector<std::uint64_t>& numbers) {
  if (field.wire == element) numbers.push_back(field.bits);
  if (field.wire != Wire::delimited) return;
  const char* const end = field.bytes.data() + field.bytes.size();
  for (const char* at = field.bytes.data(); at != end;) {
    if (element == Wire::varint) {
      numbers.push_back(protozero::decode_varint(&at, end));
      continue;
    }
    if (end - at < 8) throw protozero::end_of_buffer_exception();
    numbers.push_back(*protozero::const_fixed_iterator<std::uint64_t>(at));
    at += 8;
  }
}

}  // namespace tracegold::perfetto
