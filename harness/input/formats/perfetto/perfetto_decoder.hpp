// Turns each packet of a Perfetto trace into one event, with its time, track, names and counters resolved.
// A packet that is no track event, or that cannot be placed, is metadata.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "input/builders/trace_builder.hpp"
#include "input/formats/perfetto/perfetto_arguments.hpp"
#include "input/formats/perfetto/perfetto_survey.hpp"

namespace tracegold::perfetto {

// What makes viewers drop an event or a part of it, the gravest first.
enum class Flaw : std::uint8_t {
  lost_state,
  unknown_clock,
  unplaced,
  unknown_id,
  unknown_track,
  bad_counter,
  unknown_parent,
  never_cleared,
  unknown_detail,
  none
};

// It lives until the next packet is decoded.
struct Decoded {
  struct Reading {
    const Counter* counter = nullptr;
    std::string_view value;
  };

  Packet packet;
  NewEvent event;
  bool is_event = false;           // a track event, which could be read
  bool has_packet_time = false;    // the event's start is the packet's timestamp
  std::optional<Reading> reading;  // of a counter event
  std::vector<Reading> extras;     // the counters that it carries along, the integers first
  size_t extra_integers = 0;
  std::vector<std::uint64_t> flows;
  std::vector<std::uint64_t> ending_flows;
  Flaw flaw = Flaw::none;  // the gravest
  std::string flaw_text;   // follows the event's name
};

class Decoder {
 public:
  Decoder(const Source& source, const Survey& survey)
      : packets_(source), survey_(survey), limits_(source.limits), arguments_(texts_, limits_) {}

  // False at the end. Call it under the guard of packets().
  bool next();
  [[nodiscard]] const PacketStream& packets() const { return packets_; }
  [[nodiscard]] const Decoded& decoded() const { return decoded_; }
  [[nodiscard]] const Arguments& arguments() const { return arguments_; }

 private:
  // Of a track event, those that count only together with others.
  struct Fields {
    std::uint64_t type = 0;
    std::optional<std::uint64_t> track;
    std::optional<std::int64_t> delta_us;
    std::optional<std::int64_t> absolute_us;
    std::optional<Field> value;
    std::optional<std::string_view> legacy;
    bool has_phase = false;
    bool names_thread = false;          // by itself, in place of its track or sequence
    bool is_wider_than_thread = false;  // an instant of a process or of the whole trace
  };

  std::optional<Time> packet_time(Sequence& sequence);
  void read_event(Sequence& sequence, std::optional<Time> time);
  void read_field(const Field& field, const Sequence& sequence, Fields& fields);
  void add_category(std::string_view category);
  std::optional<Time> older_time(const Fields& fields, Sequence& sequence) const;
  const TrackDescription* place_on_track(const Fields& fields, const Sequence& sequence);
  void read_legacy(std::string_view bytes, Fields& fields, const Sequence& sequence);
  void check_detail(const Sequence& sequence, std::uint32_t table, std::optional<std::uint64_t> id,
                    std::string_view of);
  void check_details(const Field& field, const Sequence& sequence);
  void check_placement(const Fields& fields, const TrackDescription* track, const Sequence& sequence);
  std::optional<Decoded::Reading> read_counter(std::uint64_t track, std::uint64_t bits, Wire wire, Sequence& sequence);
  void read_extras(const std::vector<std::uint64_t>& values, const std::vector<std::uint64_t>& tracks, Wire wire,
                   Sequence& sequence);
  void note(Flaw flaw, std::string text);

  PacketStream packets_;
  const Survey& survey_;
  Limits limits_;
  std::unordered_map<std::uint32_t, Sequence> sequences_;
  Decoded decoded_;

  // Of the event that is being read. They are members so that their memory is used again.
  EventTexts texts_;
  Arguments arguments_;
  ClockKey clock_ = 0;
  std::string categories_;
  std::vector<std::uint64_t> category_ids_;
  std::vector<std::uint64_t> integers_;
  std::vector<std::uint64_t> integer_tracks_;
  std::vector<std::uint64_t> reals_;
  std::vector<std::uint64_t> real_tracks_;
  FlatValue id_;
  FlatValue flow_id_;
};

}  // namespace tracegold::perfetto
