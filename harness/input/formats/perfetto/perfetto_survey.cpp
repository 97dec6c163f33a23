#include "input/formats/perfetto/perfetto_survey.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <unordered_map>

#include "base/text/quoting.hpp"
#include "base/text/strings.hpp"
#include "input/formats/perfetto/perfetto_fields.hpp"
#include "input/formats/perfetto/perfetto_packets.hpp"
#include "input/formats/perfetto/perfetto_records.hpp"

namespace tracegold::perfetto {
namespace {

enum : std::uint8_t { kStatsBuffers = 1 };
enum : std::uint8_t { kBufferOverwritten = 3, kBufferDiscarded = 18, kBufferWriterLosses = 19 };
enum : std::uint8_t { kChromeMetadata = 2 };

// Kinds of packet that describe the session, the machine or its programs, and measure nothing.
constexpr std::array<std::uint32_t, 21> kDescriptive{
    2,    // process_tree
    34,   // ftrace_stats
    36,   // synchronization_marker
    45,   // system_info
    46,   // trigger
    47,   // packages_list
    48,   // chrome_benchmark_metadata
    51,   // chrome_metadata
    61,   // module_symbols
    64,   // deobfuscation_mapping
    67,   // cpu_info
    72,   // extension_descriptor
    78,   // ui_state
    82,   // translation_table
    89,   // trace_uuid
    90,   // track_event_range_of_interest
    109,  // chrome_trigger
    113,  // clone_snapshot_trigger
    124,  // trace_provenance
    126,  // trace_attributes
    128,  // gpu_info
};

constexpr std::array<std::pair<std::uint32_t, std::string_view>, 14> kKindNames{{
    {1, "ftrace events"},
    {kPacketChromeEvents, "Chrome's older events"},
    {7, "system statistics"},
    {9, "process statistics"},
    {37, "heap profiles"},
    {39, "Android's log"},
    {52, "GPU counters"},
    {53, "GPU render stages"},
    {54, "stack samples"},
    {56, "heap graphs"},
    {66, "perf samples"},
    {73, "memory snapshots"},
    {76, "frame timelines"},
    {133, "packets compressed with Zstandard"},
}};

std::uint64_t lost_chunks(std::string_view statistics) {
  std::uint64_t lost = 0;
  for_each_field(statistics, [&](const Field& buffer) {
    if (key(buffer) != delimited(kStatsBuffers)) return;
    for_each_field(buffer.bytes, [&](const Field& field) {
      if (field.number == kBufferOverwritten || field.number == kBufferDiscarded || field.number == kBufferWriterLosses)
        lost += field.bits;
    });
  });
  return lost;
}

bool is_descriptive(const Packet& packet) {
  if (packet.kind != kPacketChromeEvents) return std::ranges::count(kDescriptive, packet.kind) > 0;
  bool only_metadata = true;
  for_each_field(packet.payload,
                 [&](const Field& field) { only_metadata = only_metadata && field.number == kChromeMetadata; });
  return only_metadata;
}

class Surveyor {
 public:
  explicit Surveyor(Survey& survey) : survey_(survey) {}

  void add(const Packet& packet) {
    survey_.bytes = packet.position;
    ++packets_;
    if (!survey_.machine && (packet.snapshot || packet.kind == kPacketEvent || packet.kind == kPacketTrack))
      survey_.machine = packet.machine;
    if (packet.machine != survey_.machine.value_or(packet.machine)) {
      survey_.foreign_packets += packet.kind == kPacketEvent ? 1 : 0;
      if (packet.kind == kPacketEvent || packet.kind == kPacketTrack || packet.snapshot) return;
    }
    // The service also marks the first packet of every sequence as following a loss.
    const auto [sequence, is_first] = default_clocks_.try_emplace(packet.sequence);
    if (packet.follows_loss && !is_first) ++survey_.gaps;
    if (packet.defaults) {
      std::uint32_t& clock = sequence->second;
      for_each_field(*packet.defaults, [&](const Field& field) {
        if (key(field) == varint(kPacketClock)) clock = static_cast<std::uint32_t>(field.bits);
      });
    }
    if (packet.snapshot) add_snapshot(parse_snapshot(*packet.snapshot, packet.sequence));
    if (packet.kind != kPacketEvent) return add_payload(packet);
    if (first_clock_ != 0) return;
    const std::uint32_t clock = packet.clock != 0 ? packet.clock : sequence->second;
    first_clock_ = clock != 0 ? clock_key(clock, packet.sequence) : ClockKey{kBoottime};
  }

  void finish() {
    survey_.clocks.connect(first_clock_ != 0 ? first_clock_ : ClockKey{kBoottime});
    survey_.tracks.follow_parents();
  }

 private:
  void note(Instances& packets, const std::string& text) const {
    packets.add([&] { return Example{{fmt::format("{}/{}", kRecordsPath, packets_ - 1)}, text}; });
  }

  void add_snapshot(const Snapshot& snapshot) {
    survey_.clocks.add(snapshot);
    for (const Snapshot::Reading& reading : snapshot.readings) {
      if (reading.incremental && !is_of_sequence(reading.clock))
        note(survey_.invalid,
             fmt::format("Only clocks 64 to 127 can be incremental, and not {}.", spell_clock(reading.clock)));
    }
  }

  void add_payload(const Packet& packet) {
    switch (packet.kind) {
      case kPacketTrack:
        if (const auto bad = survey_.tracks.add_track(packet.payload))
          note(bad->conflicts ? survey_.conflicting : survey_.invalid, bad->text);
        break;
      case kPacketProcess:
        survey_.tracks.add_process(packet.payload);
        break;
      case kPacketThread:
        survey_.tracks.add_thread(parse_thread(packet.payload));
        break;
      case kPacketStats:
        survey_.lost_chunks = std::max(survey_.lost_chunks, lost_chunks(packet.payload));
        break;
      case kPacketConfig:
      case kPacketServiceEvent:
        survey_.by_service = true;
        break;
      default:
        if (packet.kind != 0 && !is_descriptive(packet)) ++survey_.unread[packet.kind];
    }
  }

  Survey& survey_;
  std::uint64_t packets_ = 0;
  std::unordered_map<std::uint32_t, std::uint32_t> default_clocks_;  // of each sequence that was seen
  ClockKey first_clock_ = 0;                                         // of the first event
};

}  // namespace

void survey_trace(const Source& source, Survey& survey) {
  PacketStream packets(source);
  Surveyor surveyor(survey);
  packets.guard([&] {
    for (Packet packet; packets.next(packet);) surveyor.add(packet);
  });
  surveyor.finish();
}

void report_omissions(const Survey& survey, Findings& faults) {
  constexpr size_t kMostKindsNamed = 8;
  if (survey.has_losses()) {
    faults.push_back(warning(Rule::trace_incomplete, {},
                             fmt::format("The profiler itself says that it lost packets: {} in its sequences, and {} "
                                         "overwritten or discarded.\nEnlarge its buffer or shorten the workload.",
                                         counted(survey.gaps, "gap"), counted(survey.lost_chunks, "chunk"))));
  }
  survey.invalid.report(faults, Rule::trace_malformed, Severity::error,
                        fmt::format("The trace has {} of tracks or clocks that viewers ignore.",
                                    counted(survey.invalid.count(), "description")),
                        "They drop the events that rest on it too.");
  survey.conflicting.report(faults, Rule::trace_malformed, Severity::warning,
                            fmt::format("The trace has {} at odds with an earlier one.",
                                        counted(survey.conflicting.count(), "track descriptor")),
                            "Viewers keep the first. Give each track a uuid of its own.");
  std::vector<std::string> kinds;
  if (survey.foreign_packets > 0)
    kinds.push_back(fmt::format("{} of other machines", counted(survey.foreign_packets, "event")));
  for (const auto& [kind, count] : survey.unread) {
    if (kinds.size() == kMostKindsNamed) {
      kinds.emplace_back("and more");
      break;
    }
    const auto* named = std::ranges::find(kKindNames, kind, &std::pair<std::uint32_t, std::string_view>::first);
    kinds.push_back(fmt::format("{} of {}", counted(count, "packet"),
                                named != kKindNames.end() ? std::string(named->second) : fmt::format("kind {}", kind)));
  }
  if (!kinds.empty())
    faults.push_back(warning(Rule::check_partial, {}, fmt::format("No rule looks at {}.", join(kinds, ", "))));
}

}  // namespace tracegold::perfetto
