// A trace as typed events on tracks: 32 bytes an event, with names and tracks stored once.
#pragma once

#include <boost/container/deque.hpp>

#include <cstdint>
#include <deque>
#include <limits>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/findings/finding.hpp"
#include "base/numbers/time.hpp"
#include "base/text/small_string.hpp"
#include "model/trace/argument_store.hpp"

namespace tracegold {

using EventIndex = std::uint32_t;
constexpr EventIndex kNoEvent = std::numeric_limits<EventIndex>::max();

enum class Clock : std::uint8_t { unknown, system, steady, relative };

struct Label {
  std::string name;
  std::string category;
};

struct Track {
  std::string pid;
  std::string tid;
  std::string name;
  std::string process_name;
  bool sampled = false;        // it has samples alone, in the order in which they were taken
  std::string process_labels;  // that viewers show beside the name, such as "GPU 0"; only for messages
};

enum class EventKind : std::uint8_t {
  none,  // an empty or unusable record
  metadata,
  span,  // one record with a duration
  begin,
  end,
  async_begin,  // of a span that need not nest with the others of its thread
  async_end,
  instant,
  async_instant,
  counter,  // its arguments are its readings
  sample,
  flow_start,
  flow_step,
  flow_end,
  other,  // it has a time, and nothing more is known of it
};

#pragma pack(push, 4)
class Event {
 public:
  static constexpr Time kLongest{std::numeric_limits<std::int64_t>::max()};  // 106 days

  [[nodiscard]] Time start() const { return {Int128{start_high_} * (Int128{1} << 64) + start_low_}; }
  [[nodiscard]] Time duration() const { return {duration_}; }
  [[nodiscard]] Time end() const { return start() + duration(); }
  // Only its start, where its duration is negative or absurd.
  [[nodiscard]] Window covered() const { return {start(), duration() > Time{} && duration() < kDay ? end() : start()}; }
  void set_start(Time time) {
    start_low_ = static_cast<std::uint64_t>(time.ps);
    start_high_ = static_cast<std::int32_t>(time.ps >> 64);
  }
  // Stops at kLongest either way; Trace::oddities has the text of such a duration.
  void set_duration(Time time);

  [[nodiscard]] bool is_begin() const { return kind == EventKind::begin || kind == EventKind::async_begin; }
  [[nodiscard]] bool is_end() const { return kind == EventKind::end || kind == EventKind::async_end; }
  // Whether it has a duration: a whole span, or a begin that found its end.
  [[nodiscard]] bool is_span() const { return kind == EventKind::span || (paired && is_begin()); }
  [[nodiscard]] bool is_async() const {
    return kind == EventKind::async_begin || kind == EventKind::async_end || kind == EventKind::async_instant;
  }
  [[nodiscard]] bool is_flow() const {
    return kind == EventKind::flow_start || kind == EventKind::flow_step || kind == EventKind::flow_end;
  }
  // What a person counts as one time that something happened.
  [[nodiscard]] bool is_occurrence() const { return timed && !is_end() && !is_flow(); }

 private:
  std::uint64_t start_low_ = 0;
  std::int64_t duration_ = 0;
  std::int32_t start_high_ = 0;

 public:
  std::uint32_t line = 0;
  std::uint32_t track : 24 = 0;
  char written_kind = 0;  // the format's own mark for the kind; it is printed, and decides nothing
  std::uint32_t label : 24 = 0;
  EventKind kind : 4 = EventKind::none;
  bool timed : 1 = false;           // it has a start, and is not metadata
  bool paired : 1 = false;          // a begin or end that found its other half
  bool lacks_duration : 1 = false;  // a span without one
  bool binds_to_next : 1 = false;   // a flow's end that means the next span to start, not the one around it
};
#pragma pack(pop)
static_assert(sizeof(Event) == 32);
constexpr size_t kMostLabelsOrTracks = size_t{1} << 24;

// A deque never holds two copies while it grows. The standard one has blocks of 14 events, and each rule's pass over a
// large trace would wait for memory at every one.
using Events =
    boost::container::deque<Event, void, boost::container::deque_options_t<boost::container::block_size<2048>>>;

// From a cause to its effect: a begin to its end, along a flow, or a launch to its work.
struct Link {
  EventIndex from = 0;
  EventIndex to = 0;
};

// A number that is not finite or is far larger or smaller than a measurement should be.
struct Oddity {
  enum class Field : std::uint8_t { start, duration, argument, other };

  EventIndex event = 0;
  Field field = Field::other;
  std::string key;
  std::string text;
};

// What an event's record calls its parts, for the places of findings and for selectors.
struct RecordKeys {
  std::string_view kind = "ph";
  std::string_view name = "name";
  std::string_view start = "ts";
  std::string_view duration = "dur";
  std::string_view thread_start = "tts";
  std::string_view arguments = "args";
  std::string_view end;     // where a record has it in place of a duration
  std::string_view parent;  // where a record names one
};

// How a span names itself and its parent. All is empty for an event that is recorded inside a span.
struct SpanId {
  std::string scope;  // within which ids are unique, such as one request
  std::string own;
  std::string parent;  // empty for a root, and where the span says that its parent is recorded elsewhere
};

// Of a span that has a start and an end as well.
struct StatedDuration {
  EventIndex span = 0;
  Time duration;
  Time doubt;  // how far rounding may part it from the end less the start
};

// What the arguments of counter events do not say of their counters. It is kept only where all arguments are.
struct CounterNotes {
  struct Counter {
    std::string pid;
    std::string tid;
    std::string name;
    std::string key;
  };
  struct Reading {
    EventIndex event = 0;
    std::uint32_t counter = 0;
    SmallString value;
  };

  std::vector<Counter> counters;
  std::deque<Reading> carried;                         // by events of other tracks, in their order
  std::deque<std::pair<EventIndex, SmallString>> ids;  // which part counters of one name, in the same order
};

struct Trace {
  std::string path;                      // JSON pointer of the list of events
  std::vector<std::string> event_paths;  // in its place, where the events come from several lists
  RecordKeys keys;
  Unit unit = Unit::us;
  Time tick = kMicrosecond;  // the resolution of its times: a power of ten, or that of a double at their size
  // Where the format itself says so. Otherwise the dialect may.
  Clock clock = Clock::unknown;
  std::optional<Window> session;

  Events events;  // in file order
  std::vector<Label> labels;
  std::vector<Track> tracks;
  ArgumentStore arguments;
  std::vector<Link> halves;             // from each paired begin to its end, sorted by the begin
  std::vector<Link> written_backwards;  // a begin and an earlier end that the order of the file would pair
  std::vector<Link> flows;              // from the start of a flow to each of its steps and its end
  std::vector<EventIndex> parents;      // for each event, or kNoEvent; empty where only times say what is inside what
  std::optional<std::vector<SpanId>> ids;  // for each event, where spans have ids and no threads
  std::vector<Link> references;            // from a span to one that it names without being its child
  std::vector<StatedDuration> stated_durations;
  std::vector<Oddity> oddities;
  std::vector<Link> span_flows;             // flows that spans state themselves, with no flow event between them
  std::vector<EventIndex> unstarted_flows;  // spans that end such a flow where none has started
  std::map<EventIndex, std::string>
      lone_flow_ids;  // for messages: of the first flow events of each label that join nothing
  CounterNotes counter_notes;
  bool has_unread_records = false;  // the file has samples or system events beside its list of events
};

// Of a paired begin.
EventIndex end_of(const Trace& trace, EventIndex begin);
Place place_of(const Trace& trace, EventIndex event);
Place place_of(const Trace& trace, const Oddity& oddity);
const std::string& name_of(const Trace& trace, EventIndex event);
// Its name, or else its ids.
std::string spell(const Track& track);
// What tells it from another of its name: "GPU 0, process 0, thread 7".
std::string spell_owner(const Track& track);
// Its name, with its owner where another track has that name too, as two GPUs both have a "stream 7".
std::string spell_among(const Trace& trace, const Track& track);
Timeline::Mark mark_of(const Trace& trace, EventIndex event, bool at_fault);

}  // namespace tracegold
