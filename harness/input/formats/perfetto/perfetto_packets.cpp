#include "input/formats/perfetto/perfetto_packets.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "input/formats/perfetto/perfetto_wire.hpp"
#include "input/io/inflate.hpp"

namespace tracegold::perfetto {
namespace {

enum : std::uint8_t { kFlagCleared = 1, kFlagNeedsState = 2 };

constexpr char kPacketTag = '\n';  // field 1, delimited
constexpr size_t kLongestHeader = 1 + protozero::max_varint_length;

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

Place PacketStream::place() const { return {fmt::format("byte {}", packet_offset_)}; }

void PacketStream::guard(const std::function<void()>& work) const {
  try {
    work();
  } catch (const protozero::exception& problem) {
    throw Stop(Rule::file_malformed, place(),
               fmt::format("The packet that starts here is damaged: {}.", problem.what()));
  }
}

// In steps, so that a damaged length costs no more memory than the file has bytes.
void PacketStream::fill(std::uint64_t wanted) {
  constexpr size_t kFirstStep = 4096;
  constexpr size_t kLargestStep = 256 << 10;
  buffer_.erase(0, used_);
  buffer_offset_ += used_;
  used_ = 0;
  while (buffer_.size() < wanted) {
    if (buffer_.size() > limits_.document_bytes) refuse(limits_, &Limits::document_bytes, place());
    const size_t step = std::min<size_t>(kFirstStep + buffer_offset_ + buffer_.size(), kLargestStep);
    if (reader_.append_to(buffer_, step) == 0) break;
  }
}

bool PacketStream::next_stored(std::string_view& bytes) {
  const auto cut_short = [&] {
    return Stop(Rule::file_malformed, place(),
                "The trace ends early: the packet that starts here is cut short.\n"
                "The writer was stopped before it had flushed, or the file was copied in part.");
  };
  packet_offset_ = buffer_offset_ + used_;
  if (buffer_.size() - used_ < kLongestHeader) fill(kLongestHeader);
  if (used_ == buffer_.size()) return false;
  if (buffer_[used_] != kPacketTag)
    throw Stop(Rule::file_malformed, place(), "The trace is damaged: no packet starts here.");
  const char* at = buffer_.data() + used_ + 1;
  std::uint64_t length = 0;
  try {
    length = protozero::decode_varint(&at, buffer_.data() + buffer_.size());
  } catch (const protozero::end_of_buffer_exception&) {
    throw cut_short();
  }
  used_ = static_cast<size_t>(at - buffer_.data());
  if (buffer_.size() - used_ < length) fill(length);
  if (buffer_.size() - used_ < length) throw cut_short();
  if (length > limits_.document_bytes) refuse(limits_, &Limits::document_bytes, place());
  bytes = std::string_view(buffer_).substr(used_, length);
  used_ += length;
  return true;
}

bool PacketStream::next_inflated(std::string_view& bytes) {
  if (inflated_used_ == inflated_.size()) return false;
  protozero::pbf_reader reader(inflated_.data() + inflated_used_, inflated_.size() - inflated_used_);
  if (inflated_[inflated_used_] != kPacketTag || !reader.next())
    throw Stop(Rule::file_malformed, place(), "The compressed packet that starts here holds other bytes than packets.");
  const protozero::data_view view = reader.get_view();
  bytes = {view.data(), view.size()};
  inflated_used_ = inflated_.size() - reader.length();
  return true;
}

void PacketStream::inflate(std::string_view compressed) {
  const Inflated outcome = inflate_block(compressed, limits_.document_bytes, inflated_);
  inflated_used_ = 0;
  if (outcome == Inflated::too_large) refuse(limits_, &Limits::document_bytes, place());
  if (outcome == Inflated::damaged)
    throw Stop(Rule::file_malformed, place(), "The compressed packet that starts here cannot be decompressed.");
}

bool PacketStream::next(Packet& packet) {
  for (std::string_view bytes;;) {
    const bool is_inner = next_inflated(bytes);
    if (!is_inner && !next_stored(bytes)) return false;
    parse(bytes, packet);
    if (packet.kind != kPacketCompressed) break;
    if (is_inner) throw Stop(Rule::file_malformed, place(), "The compressed packet that starts here holds another.");
    inflate(packet.payload);
  }
  packet.position = position_;
  position_ += packet.bytes.size() + 2;  // with the shortest tag and length, so that no two are equal
  if (position_ > limits_.trace_bytes) refuse(limits_, &Limits::trace_bytes, place());
  if (++packets_ > limits_.events) refuse(limits_, &Limits::events, place());
  return true;
}

}  // namespace tracegold::perfetto
