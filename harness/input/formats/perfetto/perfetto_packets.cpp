#include "input/formats/perfetto/perfetto_packets.hpp"

#include <fmt/format.h>

#include "input/formats/perfetto/perfetto_fields.hpp"
#include "input/io/inflate.hpp"

namespace tracegold::perfetto {
namespace {

enum : std::uint8_t { kFlagCleared = 1, kFlagNeedsState = 2 };

constexpr char kPacketTag = '\n';  // field 1, delimited
constexpr DamageWording kPacketWording{
    "The trace ends early: the packet that starts here is cut short.\n"
    "The writer was stopped before it had flushed, or the file was copied in part.",
    "The packet that starts here is damaged"};

void parse(std::string_view bytes, Packet& packet) {
  packet = {.bytes = bytes};
  for_each_field(bytes, [&](const Field& field) {
    switch (key(field)) {
      case varint(kPacketTimestamp):
        packet.timestamp = field.bits;
        break;
      case varint(kPacketClock):
        packet.clock = static_cast<std::uint32_t>(field.bits);
        break;
      case varint(kPacketSequence):
        packet.has_sequence = true;
        packet.sequence = static_cast<std::uint32_t>(field.bits);
        break;
      case varint(kPacketMachine):
        packet.machine = static_cast<std::uint32_t>(field.bits);
        break;
      case varint(kPacketFlags):
        packet.clears_state = packet.clears_state || (field.bits & kFlagCleared) != 0;
        packet.needs_state = (field.bits & kFlagNeedsState) != 0;
        break;
      case varint(kPacketCleared):
        packet.clears_state = packet.clears_state || field.bits != 0;
        break;
      case varint(kPacketDropped):
        packet.follows_loss = field.bits != 0;
        break;
      case delimited(kPacketInterned):
        packet.interned = field.bytes;
        break;
      case delimited(kPacketDefaults):
        packet.defaults = field.bytes;
        break;
      case delimited(kPacketSnapshot):
        packet.snapshot = field.bytes;
        break;
      default:
        if (field.wire != Wire::delimited || packet.kind == kPacketEvent || packet.kind == kPacketTrack) break;
        packet.kind = field.number;
        packet.payload = field.bytes;
    }
  });
}

}  // namespace

PacketStream::PacketStream(const Source& source) : stored_(source, kPacketWording), limits_(source.limits) {}

void PacketStream::guard(const std::function<void()>& work) const {
  try {
    work();
  } catch (const protozero::exception& problem) {
    throw Stop(Rule::file_malformed, stored_.place(), fmt::format("{}: {}.", kPacketWording.damaged, problem.what()));
  }
}

bool PacketStream::next_stored(Field& field) {
  if (const std::string_view ahead = stored_.look_ahead(); !ahead.empty() && ahead[0] != kPacketTag)
    throw Stop(Rule::file_malformed, stored_.place(), "The trace is damaged: no packet starts here.");
  return stored_.next(field);
}

bool PacketStream::next_inflated(Field& field) {
  if (const std::string_view ahead = inner_.unread(); !ahead.empty() && ahead[0] != kPacketTag)
    throw Stop(Rule::file_malformed, stored_.place(),
               "The compressed packet that starts here holds other bytes than packets.");
  return inner_.next(field);
}

void PacketStream::inflate(std::string_view compressed) {
  const Inflated outcome = inflate_block(compressed, limits_.document_bytes, inflated_);
  inner_ = FieldReader(inflated_);
  if (outcome == Inflated::too_large) refuse(limits_, &Limits::document_bytes, stored_.place());
  if (outcome == Inflated::damaged)
    throw Stop(Rule::file_malformed, stored_.place(), "The compressed packet that starts here cannot be decompressed.");
}

bool PacketStream::next(Packet& packet) {
  for (Field field;;) {
    const bool is_inner = next_inflated(field);
    if (!is_inner && !next_stored(field)) return false;
    parse(field.bytes, packet);
    if (packet.kind != kPacketCompressed) break;
    if (is_inner)
      throw Stop(Rule::file_malformed, stored_.place(), "The compressed packet that starts here holds another.");
    inflate(packet.payload);
  }
  packet.position = position_;
  position_ += packet.bytes.size() + 2;  // with the shortest tag and length, so that no two are equal
  if (position_ > limits_.trace_bytes) refuse(limits_, &Limits::trace_bytes, stored_.place());
  if (++packets_ > limits_.events) refuse(limits_, &Limits::events, stored_.place());
  return true;
}

}  // namespace tracegold::perfetto
