// The part of the decoder that reads nothing, and only notes what Perfetto's trace processor would drop.
#include <fmt/format.h>

#include <string_view>

#include "input/formats/perfetto/perfetto_decoder.hpp"

namespace tracegold::perfetto {

void Decoder::note(Flaw flaw, std::string text) {
  if (decoded_.flaw <= flaw) return;
  decoded_.flaw = flaw;
  decoded_.flaw_text = std::move(text);
}

// Writers use the id 0 for none.
void Decoder::check_detail(const Sequence& sequence, std::uint32_t table, std::optional<std::uint64_t> id,
                           std::string_view of) {
  if (id && *id != 0 && !sequence.state.details.contains({table, *id}))
    note(Flaw::unknown_detail, fmt::format("has the {} {}, which its sequence has not interned", of, *id));
}

void Decoder::check_details(const Field& field, const Sequence& sequence) {
  enum : std::uint8_t { kLocationId = 1, kLogBodyId = 2 };
  switch (key(field)) {
    case varint(kEventLocationId):
      return check_detail(sequence, kInternedLocations, field.bits, "source location");
    case varint(kEventCallstackId):
      return check_detail(sequence, kInternedCallstacks, field.bits, "call stack");
    case varint(kEventCorrelationId):
      return check_detail(sequence, kInternedCorrelations, field.bits, "correlation id");
    case delimited(kEventLog):
      check_detail(sequence, kInternedLogBodies, integer_in(field.bytes, kLogBodyId), "log message");
      [[fallthrough]];
    case delimited(kEventTask):
      return check_detail(sequence, kInternedLocations, integer_in(field.bytes, kLocationId), "source location");
    default:
      return;
  }
}

// `track` is null for an event on its sequence's thread, and for one on an unknown track.
void Decoder::check_placement(const Fields& fields, const TrackDescription* track, const Sequence& sequence) {
  constexpr std::uint64_t kLastType = 5;  // a state
  const NewEvent& event = decoded_.event;
  if (!decoded_.packet.has_sequence) note(Flaw::unplaced, "has no trusted_packet_sequence_id");
  if (fields.type == 0 && !fields.has_phase) note(Flaw::unplaced, "has neither a type nor a legacy phase");
  if (fields.type > kLastType) note(Flaw::unknown_detail, fmt::format("has the unknown type {}", fields.type));
  const bool needs_thread = fields.type == 0 && !fields.names_thread && !fields.is_wider_than_thread &&
                            std::string_view("BEXiI").find(event.written_kind) != std::string_view::npos;
  if (sequence.thread && !sequence.viewers_know_thread && (fields.delta_us || (needs_thread && track == nullptr)))
    note(Flaw::never_cleared, fmt::format("needs the thread descriptor of sequence {}", decoded_.packet.sequence));
  if (track == nullptr) return;
  if (!track->bad_ancestry.empty()) note(Flaw::unknown_parent, fmt::format("is on a track {}", track->bad_ancestry));
  if (track->counter && (event.kind == EventKind::begin || event.kind == EventKind::end ||
                         event.kind == EventKind::span || event.kind == EventKind::instant))
    note(Flaw::unplaced, "is on a counter's track, which holds only values");
  if (needs_thread && !track->in_thread && track->bad_ancestry.empty())
    note(Flaw::unplaced, fmt::format("has the phase {}, and no thread", event.written_kind));
}

}  // namespace tracegold::perfetto
