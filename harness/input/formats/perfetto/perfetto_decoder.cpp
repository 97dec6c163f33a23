#include "input/formats/perfetto/perfetto_decoder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>

#include "input/formats/trace_events/trace_events.hpp"

namespace tracegold::perfetto {
namespace {

enum : std::uint8_t {
  kLegacyNameId = 1,
  kLegacyPhase = 2,
  kLegacyDurationUs = 3,
  kLegacyId = 6,
  kLegacyIdScope = 7,
  kLegacyBindId = 8,
  kLegacyLocalId = 10,
  kLegacyGlobalId = 11,
  kLegacyBindsToEnclosing = 12,
  kLegacyFlowDirection = 13,
  kLegacyInstantScope = 14,
  kLegacyPid = 18,
  kLegacyTid = 19
};
enum : std::uint8_t { kFlowIn = 1, kFlowOut = 2 };
enum : std::uint8_t { kScopeGlobal = 1, kScopeProcess = 2 };

// By TrackEvent.Type, each with the letter that Chrome's JSON has for it.
constexpr std::array<std::pair<EventKind, char>, 5> kTypes{{{EventKind::other, '?'},
                                                            {EventKind::begin, 'B'},
                                                            {EventKind::end, 'E'},
                                                            {EventKind::instant, 'i'},
                                                            {EventKind::counter, 'C'}}};

std::int64_t as_signed(std::uint64_t bits) { return static_cast<std::int64_t>(bits); }
Time within_reach(Time time) { return std::clamp(time, Time{} - kFarthestTime, kFarthestTime); }

std::string_view name_of_packet(const Packet& packet) {
  if (packet.kind == kPacketTrack) return "track_descriptor";
  return packet.snapshot ? "clock_snapshot" : "packet";
}

// On a track of its own, an async span nests like any other.
EventKind on_own_track(EventKind kind) {
  if (kind == EventKind::async_begin) return EventKind::begin;
  if (kind == EventKind::async_end) return EventKind::end;
  return kind == EventKind::async_instant ? EventKind::instant : kind;
}

}  // namespace

bool Decoder::next() {
  const Packet& packet = decoded_.packet;
  if (!packets_.next(decoded_.packet)) return false;
  decoded_.event = {.kind = EventKind::metadata, .written_kind = 'M', .name = name_of_packet(packet)};
  decoded_.is_event = decoded_.has_packet_time = false;
  decoded_.reading.reset();
  decoded_.extras.clear();
  decoded_.flows.clear();
  decoded_.ending_flows.clear();
  decoded_.flaw = Flaw::none;
  if (packet.machine != survey_.machine) return true;

  Sequence& sequence = sequences_[packet.sequence];
  sequence.update(packet, survey_.tracks);
  if (!sequence.can_read(packet)) {
    if (packet.kind == kPacketEvent)
      note(Flaw::lost_state, fmt::format("needs the state of sequence {}", packet.sequence));
    return true;
  }
  // Any packet but a snapshot advances an incremental clock.
  const auto time = packet.snapshot && packet.kind != kPacketEvent ? std::nullopt : packet_time(sequence);
  if (packet.kind == kPacketEvent) read_event(sequence, time);
  if (!sequence.is_cleared && !packet.interned.empty())
    note(Flaw::never_cleared, fmt::format("interns data on sequence {}", packet.sequence));
  return true;
}

std::optional<Time> Decoder::packet_time(Sequence& sequence) {
  const Packet& packet = decoded_.packet;
  if (!packet.timestamp) return std::nullopt;
  const std::uint32_t id = packet.clock != 0 ? packet.clock : sequence.state.defaults.clock;
  std::uint64_t count = *packet.timestamp;
  if (id == 0) return Time{kNanosecond.ps * count};  // viewers take it to be on the trace's clock
  clock_ = clock_key(id, packet.sequence);
  if (const auto sum = sequence.incremental_clocks.find(clock_); sum != sequence.incremental_clocks.end())
    count = sum->second += count;
  return survey_.clocks.convert(clock_, {survey_.clocks.unit_of(clock_).ps * count});
}

// The oldest writers put microseconds of MONOTONIC into the event itself.
std::optional<Time> Decoder::older_time(const Fields& fields, Sequence& sequence) const {
  if (fields.delta_us && (!sequence.thread || sequence.has_gap)) return std::nullopt;
  if (fields.delta_us) sequence.thread->reference = sequence.thread->reference + kMicrosecond * *fields.delta_us;
  const Time time = fields.delta_us ? sequence.thread->reference : kMicrosecond * *fields.absolute_us;
  return survey_.clocks.convert(kMonotonic, time).value_or(time);
}

void Decoder::add_category(std::string_view category) {
  std::string_view& all = decoded_.event.category;
  if (all.empty()) {
    all = category;
    return;
  }
  if (all.data() != categories_.data()) categories_ = all;
  all = categories_.append(",").append(category);
  if (all.size() > limits_.document_bytes) refuse(limits_, &Limits::document_bytes, {});
}

void Decoder::read_field(const Field& field, const Sequence& sequence, Fields& fields) {
  switch (key(field)) {
    case varint(kEventType):
      fields.type = field.bits;
      return;
    case varint(kEventTrack):
      fields.track = field.bits;
      return;
    case varint(kEventNameId):
      decoded_.event.name = texts_.interned(sequence.state.names, field.bits, "name");
      return;
    case delimited(kEventName):
      decoded_.event.name = texts_.text(field.bytes);
      return;
    case delimited(kEventCategories):
      return add_category(texts_.text(field.bytes));
    case delimited(kEventAnnotations):
      return arguments_.add_annotation(field.bytes, sequence.state);
    case varint(kEventInteger):
    case fixed64(kEventReal):
      fields.value = field;
      return;
    case varint(kEventDeltaUs):
      fields.delta_us = as_signed(field.bits);
      return;
    case varint(kEventAbsoluteUs):
      fields.absolute_us = as_signed(field.bits);
      return;
    case delimited(kEventLegacy):
      fields.legacy = field.bytes;
      return;
    default:
      break;
  }
  switch (field.number) {
    case kEventCategoryIds:
      return append_numbers(field, Wire::varint, category_ids_);
    case kEventExtraIntegers:
      return append_numbers(field, Wire::varint, integers_);
    case kEventExtraIntegerTracks:
      return append_numbers(field, Wire::varint, integer_tracks_);
    case kEventExtraReals:
      return append_numbers(field, Wire::fixed64, reals_);
    case kEventExtraRealTracks:
      return append_numbers(field, Wire::varint, real_tracks_);
    case kEventFlows:
      return append_numbers(field, Wire::fixed64, decoded_.flows);
    case kEventOldFlows:
      return append_numbers(field, Wire::varint, decoded_.flows);
    case kEventEndingFlows:
      return append_numbers(field, Wire::fixed64, decoded_.ending_flows);
    case kEventOldEndingFlows:
      return append_numbers(field, Wire::varint, decoded_.ending_flows);
    default:
      return check_details(field, sequence);
  }
}

void Decoder::read_event(Sequence& sequence, std::optional<Time> time) {
  NewEvent& event = decoded_.event;
  decoded_.is_event = true;
  event.name = {};
  texts_.clear();
  arguments_.clear();
  for (auto* numbers : {&category_ids_, &integers_, &integer_tracks_, &reals_, &real_tracks_}) numbers->clear();
  Fields fields;
  for_each_field(decoded_.packet.payload, [&](const Field& field) { read_field(field, sequence, fields); });
  for (const std::uint64_t id : category_ids_) add_category(texts_.interned(sequence.state.categories, id, "category"));
  std::tie(event.kind, event.written_kind) = kTypes[fields.type < kTypes.size() ? fields.type : 0];

  const bool has_own_time = fields.delta_us || fields.absolute_us;
  if (has_own_time) time = older_time(fields, sequence);
  if (!time && !has_own_time && decoded_.packet.timestamp) {
    note(Flaw::unknown_clock, fmt::format("is on {}", spell_clock(clock_)));
  } else if (!time) {
    note(Flaw::unplaced,
         fields.delta_us ? "counts its time from a thread descriptor that is not there" : "has no timestamp");
  } else if (*time < Time{}) {
    note(Flaw::unplaced, fmt::format("is {} before zero on the trace's clock", spell(magnitude(*time))));
  }

  const Sequence::Defaults& defaults = sequence.state.defaults;
  const TrackDescription* track = place_on_track(fields, sequence);
  if (fields.legacy) read_legacy(*fields.legacy, fields, sequence);
  check_placement(fields, track, sequence);
  if (fields.type != 0 && event.kind == EventKind::counter) {
    if (track != nullptr && event.name.empty()) event.name = track->name;
    if (!fields.value) note(Flaw::bad_counter, "is a counter event without a value");
    const std::uint64_t uuid = fields.track.value_or(defaults.track.value_or(0));
    if (fields.value) decoded_.reading = read_counter(uuid, fields.value->bits, fields.value->wire, sequence);
    if (decoded_.reading) arguments_.add_number(decoded_.reading->counter->label, decoded_.reading->value);
  }
  read_extras(integers_, integer_tracks_.empty() ? defaults.integer_tracks : integer_tracks_, Wire::varint, sequence);
  decoded_.extra_integers = decoded_.extras.size();
  read_extras(reals_, real_tracks_.empty() ? defaults.real_tracks : real_tracks_, Wire::fixed64, sequence);
  if (constexpr size_t kMostExtras = 8; decoded_.extras.size() > kMostExtras)
    note(Flaw::bad_counter, fmt::format("has more than {} extra counter values", kMostExtras));
  if (const auto& unknown = texts_.unknown_id())
    note(Flaw::unknown_id, fmt::format("has the {} {}, which its sequence has not interned", unknown->of, unknown->id));

  event.arguments = arguments_.value();
  if (!time || event.kind == EventKind::metadata) return;
  event.start = within_reach(*time);
  decoded_.has_packet_time = !has_own_time;
}

const TrackDescription* Decoder::place_on_track(const Fields& fields, const Sequence& sequence) {
  NewEvent& event = decoded_.event;
  const std::optional<std::uint64_t> uuid = fields.track ? fields.track : sequence.state.defaults.track;
  // Track 0 is the global one to an event with a type that names it, and otherwise stands for the sequence's thread.
  const bool means_thread = fields.type == 0 || (!fields.track && (sequence.viewers_know_thread || fields.delta_us));
  if (uuid.value_or(0) == 0 && means_thread && sequence.thread) {
    event.pid = sequence.thread->pid;
    event.tid = sequence.thread->tid;
    return nullptr;
  }
  const auto found = survey_.tracks.by_uuid.find(uuid.value_or(0));
  if (found == survey_.tracks.by_uuid.end()) {
    note(Flaw::unknown_track, fmt::format("is on track {}, which has no descriptor", *uuid));
    event.tid = texts_.keep(tid_of_track(*uuid));
    return nullptr;
  }
  event.pid = found->second.pid;
  event.tid = found->second.tid;
  return &found->second;
}

// What is left of an event of Chrome's JSON.
void Decoder::read_legacy(std::string_view bytes, Fields& fields, const Sequence& sequence) {
  NewEvent& event = decoded_.event;
  std::optional<std::uint64_t> id;
  std::string_view scope;
  bool binds_to_enclosing = false;
  for_each_field(bytes, [&](const Field& field) {
    switch (key(field)) {
      case varint(kLegacyNameId):
        if (event.name.empty()) event.name = texts_.interned(sequence.state.names, field.bits, "name");
        break;
      case varint(kLegacyPhase):
        fields.has_phase = true;
        if (fields.type != 0 || field.bits <= ' ' || field.bits > '~') break;
        event.written_kind = static_cast<char>(field.bits);
        event.kind = kind_of_any_phase(event.written_kind);
        break;
      case varint(kLegacyDurationUs):
        event.duration = kMicrosecond * as_signed(field.bits);
        break;
      case varint(kLegacyId):
      case varint(kLegacyLocalId):
      case varint(kLegacyGlobalId):
        id = field.bits;
        event.id_is_local = field.number == kLegacyLocalId;
        break;
      case delimited(kLegacyIdScope):
        scope = field.bytes;
        break;
      case varint(kLegacyBindId):
        flow_id_ = {.text = texts_.integer(field.bits), .kind = Kind::number};
        event.flow_id = &flow_id_;
        break;
      case varint(kLegacyFlowDirection):
        event.flows_in = (field.bits & kFlowIn) != 0;
        event.flows_out = (field.bits & kFlowOut) != 0;
        break;
      case varint(kLegacyBindsToEnclosing):
        binds_to_enclosing = field.bits != 0;
        break;
      case varint(kLegacyInstantScope):
        fields.is_wider_than_thread = field.bits == kScopeGlobal || field.bits == kScopeProcess;
        break;
      case varint(kLegacyPid):
        fields.names_thread = true;
        event.pid = texts_.integer(as_signed(field.bits));
        break;
      case varint(kLegacyTid):
        event.tid = texts_.integer(as_signed(field.bits));
        break;
      default:
        break;
    }
  });
  if (event.kind != EventKind::span) event.duration.reset();
  event.lacks_duration = event.kind == EventKind::span && !event.duration;
  event.binds_to_next = event.kind == EventKind::flow_end && !binds_to_enclosing;
  if (!id && needs_id(event.kind)) note(Flaw::unplaced, fmt::format("has the phase {}, and no id", event.written_kind));
  if (!id && fields.track) event.kind = on_own_track(event.kind);
  if (!id) return;
  id_ = {.text = scope.empty() ? texts_.integer(*id) : texts_.keep(fmt::format("{} {}", scope, *id)),
         .kind = Kind::string};
  event.id = &id_;
}

std::optional<Decoded::Reading> Decoder::read_counter(std::uint64_t track, std::uint64_t bits, Wire wire,
                                                      Sequence& sequence) {
  const auto found = survey_.tracks.by_uuid.find(track);
  if (found == survey_.tracks.by_uuid.end()) {
    note(Flaw::unknown_track, fmt::format("has a value for track {}, which has no descriptor", track));
    return std::nullopt;
  }
  if (!found->second.counter) {
    note(Flaw::bad_counter, fmt::format("has a value for track {}, which is no counter", track));
    return std::nullopt;
  }
  const Counter& counter = *found->second.counter;
  Sequence::Sum alone;
  Sequence::Sum& sum = counter.incremental ? sequence.state.counters[track] : alone;
  if (wire == Wire::varint) {
    sum.integer = static_cast<std::int64_t>(sum.integer + as_signed(bits));  // wraps as the writer's own sum does
  } else {
    sum.real += std::bit_cast<double>(bits);
  }
  if (wire == Wire::varint && sum.real == 0) return {{&counter, texts_.integer(sum.integer * counter.multiplier)}};
  const double real = (sum.real + static_cast<double>(sum.integer)) * static_cast<double>(counter.multiplier);
  return {{&counter, texts_.keep(real_value(real).text)}};
}

void Decoder::read_extras(const std::vector<std::uint64_t>& values, const std::vector<std::uint64_t>& tracks, Wire wire,
                          Sequence& sequence) {
  if (values.size() > tracks.size()) return note(Flaw::bad_counter, "has more extra counter values than tracks");
  for (size_t i = 0; i < values.size(); ++i) {
    const auto reading = read_counter(tracks[i], values[i], wire, sequence);
    if (!reading) return;
    decoded_.extras.push_back(*reading);
  }
}

}  // namespace tracegold::perfetto
