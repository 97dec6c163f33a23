#include "input/formats/perfetto/perfetto_sequence.hpp"

#include "input/formats/perfetto/perfetto_fields.hpp"

namespace tracegold::perfetto {
namespace {

enum : std::uint8_t { kEntryId = 1, kEntryText = 2 };

void intern(std::string_view entry, InternedTexts& texts) {
  std::uint64_t id = 0;
  std::string_view text;
  for_each_field(entry, [&](const Field& field) {
    if (key(field) == varint(kEntryId)) id = field.bits;
    if (key(field) == delimited(kEntryText)) text = field.bytes;
  });
  texts[id] = text_value(text).text;
}

bool is_detail(const Field& field) {
  return field.wire == Wire::delimited && (field.number == kInternedLocations || field.number == kInternedCallstacks ||
                                           field.number == kInternedLogBodies || field.number == kInternedCorrelations);
}

Sequence::Defaults parse_defaults(std::string_view bytes) {
  Sequence::Defaults defaults;
  for_each_field(bytes, [&](const Field& outer) {
    if (key(outer) == varint(kPacketClock)) defaults.clock = static_cast<std::uint32_t>(outer.bits);
    if (key(outer) != delimited(kPacketEvent)) return;
    for_each_field(outer.bytes, [&](const Field& field) {
      if (key(field) == varint(kEventTrack)) defaults.track = field.bits;
      if (field.number == kEventExtraIntegerTracks) append_numbers(field, Wire::varint, defaults.integer_tracks);
      if (field.number == kEventExtraRealTracks) append_numbers(field, Wire::varint, defaults.real_tracks);
    });
  });
  return defaults;
}

}  // namespace

void Sequence::update(const Packet& packet, const Tracks& tracks) {
  if (packet.clears_state) {
    state = {};
    is_cleared = true;
    has_gap = false;
  } else if (packet.follows_loss && is_cleared) {  // a writer that never cleared its state has none to lose
    has_gap = true;
  }
  if (packet.defaults) state.defaults = parse_defaults(*packet.defaults);
  for_each_field(packet.interned, [&](const Field& field) {
    if (key(field) == delimited(kInternedCategories)) intern(field.bytes, state.categories);
    if (key(field) == delimited(kInternedNames)) intern(field.bytes, state.names);
    if (key(field) == delimited(kInternedAnnotationNames)) intern(field.bytes, state.annotation_names);
    if (key(field) == delimited(kInternedAnnotationTexts)) intern(field.bytes, state.annotation_texts);
    if (is_detail(field)) state.details.emplace(field.number, integer_in(field.bytes, kEntryId).value_or(0));
  });
  if (packet.snapshot) {
    for (const Snapshot::Reading& reading : parse_snapshot(*packet.snapshot, packet.sequence).readings) {
      if (reading.incremental) incremental_clocks[reading.clock] = reading.count;
    }
  }
  std::optional<ThreadDescription> named =
      packet.kind == kPacketTrack ? tracks.thread_of(packet.payload) : std::nullopt;
  if (packet.kind == kPacketThread) named = parse_thread(packet.payload);
  if (!named) return;
  thread = std::move(named);
  viewers_know_thread = is_cleared;
}

}  // namespace tracegold::perfetto
