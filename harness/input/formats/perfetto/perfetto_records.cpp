#include "input/formats/perfetto/perfetto_records.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "input/proto/protobuf.hpp"

namespace tracegold::perfetto {
namespace {

// An annotation's name may repeat, which a key may not.
Value with_unique_keys(Value value) {
  std::unordered_set<std::string> keys;
  for (size_t i = 0; i < value.items.size(); ++i) {
    Value& item = value.items[i];
    if (!item.items.empty()) item = with_unique_keys(std::move(item));
    while (value.kind == Kind::object && !keys.insert(item.key.str()).second)
      item.key = fmt::format("{} #{}", item.key, i + 1);
  }
  return value;
}

Value id_value(std::string_view id) {
  return id.empty() || id.find('#') != std::string_view::npos ? make_string(std::string(id))
                                                              : make_number(std::string(id));
}

void add_ids(Value& record, std::string_view key, const std::vector<std::uint64_t>& ids) {
  if (ids.empty()) return;
  Value& list = add(record, key, make_array());
  for (const std::uint64_t id : ids) list.items.push_back(make_number(std::to_string(id)));
}

// Ids differ between runs, so they get names by which a case can renumber them.
void name_id(Message& message, std::uint32_t number, std::string_view name, Value& record) {
  const auto has_id = [&](const Field& field) { return key(field) == varint(number); };
  if (std::ranges::none_of(message.fields(), has_id)) return;
  add(record, std::string(name), make_number(std::to_string(static_cast<std::uint64_t>(message.take_integer(number)))));
}

// Of the first message with this number. `name_fields` takes those that get a name.
template <class NameFields>
void add_message(Message& owner, std::uint32_t number, std::string_view name, Value& record,
                 const NameFields& name_fields) {
  const auto is_message = [&](const Field& field) { return key(field) == delimited(number); };
  if (std::ranges::none_of(owner.fields(), is_message)) return;
  Message message = owner.take_message(number);
  Value& object = add(record, name, make_object());
  name_fields(message, object);
  keep_other_fields(object, message.rest());
}

void name_text(Message& message, std::uint32_t number, Value& object) {
  if (!message.peek(number).empty()) add(object, "name", text_value(message.take_bytes(number)));
}

void add_descriptor(Message& track, Value& object) {
  name_id(track, kTrackUuid, "uuid", object);
  name_id(track, kTrackParent, "parent_uuid", object);
  name_text(track, kTrackName, object);
  add_message(track, kTrackProcess, "process", object, [](Message& process, Value& inner) {
    name_id(process, kProcessPid, "pid", inner);
    name_text(process, kProcessName, inner);
  });
  add_message(track, kTrackThread, "thread", object, [](Message& thread, Value& inner) {
    name_id(thread, kThreadPid, "pid", inner);
    name_id(thread, kThreadTid, "tid", inner);
    name_text(thread, kThreadName, inner);
  });
}

void add_defaults(Message& defaults, Value& object) {
  add_message(defaults, kPacketEvent, "track_event", object, [](Message& event, Value& inner) {
    name_id(event, kEventTrack, "track_uuid", inner);
    name_id(event, kEventExtraIntegerTracks, "counter_track_uuid", inner);
  });
}

// Takes the fields that the record spells out, so that a mask on "ts" or on an argument leaves no copy of it behind.
void add_event(const Decoder& decoder, Message event, Value& record) {
  const Decoded& decoded = decoder.decoded();
  const NewEvent& typed = decoded.event;
  if (!typed.category.empty()) add(record, "cat", make_string(std::string(typed.category)));
  add(record, "pid", id_value(typed.pid));
  add(record, "tid", id_value(typed.tid));
  if (typed.start) add(record, "ts", make_number(spell_in(*typed.start, Unit::us)));
  if (typed.duration) add(record, "dur", make_number(spell_in(*typed.duration, Unit::us)));
  if (typed.arguments != nullptr) add(record, "args", with_unique_keys(unflatten(*typed.arguments)));
  name_id(event, kEventTrack, "track_uuid", record);
  add_ids(record, "flow_ids", decoded.flows);
  add_ids(record, "terminating_flow_ids", decoded.ending_flows);

  if (event.peek(kEventName) == typed.name) event.take_bytes(kEventName);
  event.take_repeated(kEventAnnotations);
  event.take_first(decoded.flows.size(), kEventFlows, Wire::fixed64);
  event.take_first(decoded.ending_flows.size(), kEventEndingFlows, Wire::fixed64);
  if (decoded.reading && event.has(kEventInteger)) {
    event.take_integer(kEventInteger);
  } else if (decoded.reading) {
    event.take_real(kEventReal);
  }
  Value counters = make_object();
  for (const Decoded::Reading& extra : decoded.extras)
    add(counters, extra.counter->label, make_number(std::string(extra.value)));
  event.take_first(decoded.extra_integers, kEventExtraIntegers, Wire::varint);
  event.take_first(decoded.extras.size() - decoded.extra_integers, kEventExtraReals, Wire::fixed64);
  if (!counters.items.empty()) add(record, "counters", with_unique_keys(std::move(counters)));
  keep_other_fields(record, event.rest(), "track_event");
  keep_other_fields(record, Message(decoder.arguments().other_fields()).rest(), "debug_annotations");
}

Value record_of(const Decoder& decoder) {
  const Decoded& decoded = decoder.decoded();
  Value record = make_object();
  add(record, "ph", make_string({&decoded.event.written_kind, 1}));
  add(record, "name", make_string(std::string(decoded.event.name)));
  Message packet(decoded.packet.bytes, decoded.packet.bytes);
  if (decoded.has_packet_time) packet.take_integer(kPacketTimestamp);
  if (decoded.is_event) {
    if (packet.peek(kPacketEvent).data() == decoded.packet.payload.data()) packet.take_bytes(kPacketEvent);
    add_event(decoder, {decoded.packet.payload, decoded.packet.bytes}, record);
  }
  name_id(packet, kPacketPid, "trusted_pid", record);
  add_message(packet, kPacketTrack, "track", record, add_descriptor);
  add_message(packet, kPacketDefaults, "defaults", record, add_defaults);
  keep_other_fields(record, packet.rest());
  return record;
}

// A packet means nothing without those before it, so going back is starting again. A comparison that keeps going back
// gets all records in memory, where the limit allows that.
class RecordCursor {
 public:
  RecordCursor(Source source, std::shared_ptr<const Survey> survey)
      : source_(std::move(source)), survey_(std::move(survey)) {}

  Value at(std::uint64_t position) {
    constexpr int kMostStarts = 8;
    if (held_.empty() && (!decoder_ || decoder_->decoded().packet.position > position)) {
      decoder_.emplace(source_, *survey_);
      if (++starts_ > kMostStarts && survey_->bytes <= source_.limits.document_bytes) {
        hold_all();
      } else {
        decoder_->packets().guard([&] { decoder_->next(); });
      }
    }
    if (!held_.empty()) return held_.at(position).unpack();
    decoder_->packets().guard([&] {
      while (decoder_->decoded().packet.position < position) {
        if (!decoder_->next()) throw Stop(Rule::input_unreadable, {}, "The file changed while it was being read.");
      }
    });
    return record_of(*decoder_);
  }

 private:
  void hold_all() {
    const EventSink hold = [&](const RawEvent& record) { held_.emplace(record.offset, record.value); };
    decoder_->packets().guard([&] {
      while (decoder_->next()) send_record(*decoder_, hold);
    });
  }

  Source source_;
  std::shared_ptr<const Survey> survey_;
  std::optional<Decoder> decoder_;
  int starts_ = 0;
  std::unordered_map<std::uint64_t, PackedValue> held_;
};

}  // namespace

void send_record(const Decoder& decoder, const EventSink& sink) {
  const Value record = record_of(decoder);
  std::vector<FlatValue> flat;
  flatten(record, flat);
  sink({flat[0], decoder.decoded().packet.position, 0, kRecordsPath});
}

Records records_of(const Source& source, const std::shared_ptr<const Survey>& survey) {
  const auto replay = [source, survey](const EventSink& sink) {
    Decoder decoder(source, *survey);
    decoder.packets().guard([&] {
      while (decoder.next()) send_record(decoder, sink);
    });
  };
  const auto fetch = [cursor = std::make_shared<RecordCursor>(source, survey)](std::uint64_t position, std::uint32_t) {
    return cursor->at(position);
  };
  return {kRecordsPath, {}, replay, fetch};
}

}  // namespace tracegold::perfetto
