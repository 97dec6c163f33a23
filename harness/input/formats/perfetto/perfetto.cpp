// Perfetto's protobuf trace: a list of packets, often gigabytes of them. It is read twice and never held: first for its
// tracks and clocks (perfetto_survey.hpp), then for its events (perfetto_decoder.hpp).
#include <algorithm>
#include <memory>

#include "input/formats/format.hpp"
#include "input/formats/perfetto/perfetto_records.hpp"
#include "input/formats/perfetto/perfetto_trace.hpp"
#include "input/proto/protobuf.hpp"

namespace tracegold::format::perfetto {
namespace {

using namespace tracegold::perfetto;

// What the fields of the first packets say. XSpace and pprof also start with a repeated field 1, but have an integer as
// its field 1, or a message as its field 3.
struct Evidence {
  bool fits = true;
  bool is_typical = false;
};

void weigh(std::string_view packet, Evidence& evidence) {
  try {
    FieldReader reader(packet);
    for (Field field; reader.next_tag(field); reader.read_value(field)) {
      const std::uint32_t number = field.number;
      const bool wants_integer = number == kPacketUid || number == kPacketTimestamp || number == kPacketSequence ||
                                 number == kPacketFlags || number == kPacketClock;
      const bool wants_message = number < kPacketFlags || number == kPacketTrack || number == kPacketCompressed;
      if (wants_integer ? field.wire != Wire::varint : wants_message && field.wire != Wire::delimited)
        evidence.fits = false;
      evidence.is_typical = evidence.is_typical || number == kPacketSequence || number == kPacketTrack ||
                            number == kPacketCompressed || number == kPacketConfig || number == kPacketEvent;
    }
  } catch (const protozero::end_of_buffer_exception&) {
    return;  // the head of the file ends here
  } catch (const protozero::exception&) {
    evidence.fits = false;
  }
}

// Once the packets are typical, a misfit is damage, which reading reports with its place.
Evidence weigh_packets(std::string_view head) {
  constexpr size_t kPacketsWeighed = 16;
  const Message trace = Message::start_of(head);
  Evidence evidence;
  for (size_t i = 0; i < std::min(trace.fields().size(), kPacketsWeighed) && !evidence.is_typical; ++i) {
    if (key(trace.fields()[i]) != delimited(kTracePacket)) return {.fits = false};
    weigh(trace.fields()[i].bytes, evidence);
  }
  return evidence;
}

Confidence recognise(const Opening& opening) {
  // The service puts a packet's sequence after its payload, and a bundle of ftrace events has hundreds of kilobytes.
  constexpr size_t kLongHead = 1 << 20;
  if (!opening.binary || !opening.head.starts_with('\n')) return Confidence::none;
  const bool named = opening.name.ends_with(".pftrace") || opening.name.ends_with(".perfetto-trace");
  Evidence evidence = weigh_packets(opening.head);
  if (std::string head; evidence.fits && !evidence.is_typical && !named) {
    ByteReader(opening.source).append_to(head, kLongHead);
    evidence = weigh_packets(head);
  }
  return evidence.fits && (evidence.is_typical || named) ? Confidence::likely : Confidence::none;
}

Value boolean_value(bool holds) { return {.kind = Kind::boolean, .text = holds ? "true" : "false"}; }

Value tree_of(const Survey& survey) {
  Value session = make_object();
  add(session, "clock", make_string(spell_clock(survey.clocks.trace_clock())));
  add(session, "by_service", boolean_value(survey.by_service));
  add(session, "lost_packets", boolean_value(survey.has_losses()));
  for (const auto& [name, clock] : {std::pair{"to_monotonic_ns", kMonotonic}, {"to_realtime_ns", kRealtime}}) {
    if (const auto offset = survey.clocks.offset_of(clock))
      add(session, name, make_number(spell_in(*offset, Unit::ns)));
  }
  Value tree = make_object();
  add(tree, "perfetto", std::move(session));
  add(tree, "traceEvents", make_array());
  return tree;
}

Document read(const Source& source, const ReadOptions& options) {
  const auto survey = std::make_shared<Survey>();
  survey_trace(source, *survey);
  Decoder decoder(source, *survey);
  TraceMaker maker(*survey, options);
  decoder.packets().guard([&] {
    while (decoder.next()) {
      if (options.typed) maker.add(decoder.decoded());
      if (options.records) send_record(decoder, options.records);
    }
  });
  Document document{.binary = true, .tree = tree_of(*survey), .records = records_of(source, survey)};
  if (options.typed) document.trace = maker.finish(document.faults);
  return document;
}

}  // namespace

Format entry() { return {.name = "perfetto", .recognise = recognise, .read = read}; }

}  // namespace tracegold::format::perfetto
