#include "input/formats/trace_events/trace_events.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "base/text/quoting.hpp"

namespace tracegold {
namespace {

using namespace std::string_view_literals;

EventKind kind_of_phase(char phase) {
  switch (phase) {
    case 'X':
      return EventKind::span;
    case 'B':
      return EventKind::begin;
    case 'E':
      return EventKind::end;
    case 'b':
      return EventKind::async_begin;
    case 'e':
      return EventKind::async_end;
    case 'n':
      return EventKind::async_instant;
    case 'i':
    case 'I':
    case 'R':
      return EventKind::instant;
    case 'C':
      return EventKind::counter;
    case 'P':
      return EventKind::sample;
    case 's':
      return EventKind::flow_start;
    case 't':
      return EventKind::flow_step;
    case 'f':
      return EventKind::flow_end;
    case 'M':
      return EventKind::metadata;
    default:
      return EventKind::other;
  }
}

// The async events that "b", "n" and "e" replaced.
EventKind kind_of_legacy_phase(char phase) {
  if (phase == 'S') return EventKind::async_begin;
  if (phase == 'F') return EventKind::async_end;
  return phase == 'T' || phase == 'p' ? EventKind::async_instant : EventKind::other;
}

// Objects, memory dumps, clock syncs, contexts and linked ids, of which only the time is read.
constexpr std::string_view kOtherPhases = "NODVvc()=";

bool is_flow(EventKind kind) { return kind >= EventKind::flow_start && kind <= EventKind::flow_end; }

bool is_set(const FlatValue& flag) { return flag.text == "true"sv || flag.text == "1"sv; }

// Perfetto takes a bind_id only from an event that opens a slice, and only as a number or a string.
bool binds_flow(const NewEvent& event) {
  return "XBbn"sv.find(event.written_kind) != std::string_view::npos &&
         (event.flow_id->kind == Kind::number || event.flow_id->kind == Kind::string);
}

// Perfetto reads a string as hexadecimal, so "0x1F", "1f" and 31 are one id.
std::optional<std::uint64_t> hexadecimal_id(const FlatValue& id) {
  if (id.kind != Kind::string) return std::nullopt;
  const std::string_view digits = id.text.substr(id.text.starts_with("0x") || id.text.starts_with("0X") ? 2 : 0);
  std::uint64_t number = 0;
  const auto parsed = std::from_chars(digits.data(), digits.data() + digits.size(), number, 16);
  if (parsed.ec != std::errc{} || parsed.ptr != digits.data() + digits.size()) return std::nullopt;
  return number;
}

bool is_number(const FlatValue& value) {
  return value.kind == Kind::number || (value.kind == Kind::string && parse_decimal(value.text));
}

}  // namespace

EventKind kind_of_any_phase(char phase) {
  const EventKind kind = kind_of_phase(phase);
  return kind != EventKind::other ? kind : kind_of_legacy_phase(phase);
}

bool needs_id(EventKind kind) {
  return is_flow(kind) || kind == EventKind::async_begin || kind == EventKind::async_end ||
         kind == EventKind::async_instant;
}

struct TraceEventReader::Fields {
  const FlatValue* phase = nullptr;
  const FlatValue* start = nullptr;
  const FlatValue* duration = nullptr;
  const FlatValue* thread_duration = nullptr;
  const FlatValue* scope = nullptr;  // of its id
  bool binds_to_enclosing = false;
};

void TraceEventReader::add(const RawEvent& raw) {
  NewEvent event;
  event.line = line_ = raw.line;
  Fields fields;
  for (const FlatValue& field : raw.value) {
    const std::string_view key = field.key;
    if (key == "ph"sv) {
      fields.phase = &field;
    } else if (key == "ts"sv) {
      fields.start = &field;
    } else if (key == "dur"sv) {
      fields.duration = &field;
    } else if (key == "pid"sv) {
      event.pid = field.text;
    } else if (key == "tid"sv) {
      event.tid = field.text;
    } else if (key == "cat"sv) {
      event.category = field.text;
    } else if (key == "name"sv) {
      event.name = field.text;
    } else if (key == "args"sv) {
      event.arguments = &field;
    } else if (key == "id"sv) {
      event.id = &field;
    } else {
      read_rare_field(field, fields, event);
    }
  }

  if (fields.phase != nullptr && fields.phase->kind == Kind::string && fields.phase->text.size() == 1) {
    read_phase(fields.phase->text[0], event);
  } else if (raw.value.extent > 1) {  // a writer may end its list with {}, to be rid of the last comma
    note_malformed("ph", fields.phase, "one letter");
  }
  if (event.kind == EventKind::metadata) {
    read_metadata(event);
  } else if (event.kind != EventKind::none) {
    read_times(fields, event);
  }
  if (event.kind == EventKind::counter) check_readings(event);
  if (needs_id(event.kind)) read_id(fields, event);
  if (event.flow_id != nullptr) event.flow_id = binds_flow(event) ? as_flow_id(*event.flow_id, flow_id_) : nullptr;
  builder_.add(event);
}

const FlatValue* TraceEventReader::as_flow_id(const FlatValue& id, Respelled& respelled) {
  const auto number = hexadecimal_id(id);
  return number ? respelled.as(Kind::number, std::to_string(*number)) : &id;
}

void TraceEventReader::read_id(const Fields& fields, NewEvent& event) {
  event.binds_to_next = event.kind == EventKind::flow_end && !fields.binds_to_enclosing;
  if (event.id == nullptr || event.id->kind == Kind::null) {
    if (event.start) note_malformed("id", event.id, "a number or a string");
  } else if (is_flow(event.kind)) {
    if (event.id->kind != Kind::string) return;
    event.id = as_flow_id(*event.id, id_);
    event.id_is_hexadecimal = event.id->kind == Kind::number && !event.id_is_local;
  } else if (fields.scope != nullptr && !fields.scope->text.empty()) {
    event.id = id_.as(Kind::string, fmt::format("{} {}", fields.scope->text, event.id->text));
  }
}

// Viewers take a reading that is written as a string, and Bazel writes them so.
void TraceEventReader::check_readings(const NewEvent& event) {
  if (event.arguments == nullptr || event.arguments->kind != Kind::object) {
    return bad_readings_.add([&] {
      return Example{place(), fmt::format("{} has no object as its \"args\".", in_quotes(event.name))};
    });
  }
  for (const FlatValue& reading : *event.arguments) {
    if (is_number(reading)) continue;
    bad_readings_.add([&] {
      return Example{place(), fmt::format("{} has {} for {}.", in_quotes(event.name),
                                          abridge(to_json(unflatten(reading))), in_quotes(reading.key))};
    });
  }
}

void TraceEventReader::read_rare_field(const FlatValue& field, Fields& fields, NewEvent& event) {
  const std::string_view key = field.key;
  if (key == "bp"sv) {
    fields.binds_to_enclosing = field.text == "e"sv;
    return;
  }
  if (key == "id2"sv) {
    event.id = &field;
    if (field.kind != Kind::object || field.extent != 2) return;
    event.id = &*field.begin();
    event.id_is_local = event.id->key == "local"sv;
    return;
  }
  if (key == "tdur"sv) fields.thread_duration = &field;
  if (key == "scope"sv) fields.scope = &field;
  if (key == "bind_id"sv) event.flow_id = &field;
  if (key == "flow_in"sv) event.flows_in = is_set(field);
  if (key == "flow_out"sv) event.flows_out = is_set(field);
  if (field.kind == Kind::number && looks_odd(field.text))
    builder_.note_oddity(key == "tdur"sv ? Oddity::Field::duration : Oddity::Field::other, key, field.text);
}

void TraceEventReader::read_phase(char phase, NewEvent& event) {
  event.written_kind = phase;
  event.kind = kind_of_phase(phase);
  if (event.kind != EventKind::other) return;
  const EventKind legacy = kind_of_legacy_phase(phase);
  event.kind = legacy;
  if (legacy != EventKind::other || kOtherPhases.find(phase) != std::string_view::npos) return;
  unknown_phases_.add([&] {
    return Example{place(),
                   fmt::format("{} has the phase {}.", in_quotes(event.name), in_quotes(std::string(1, phase)))};
  });
}

void TraceEventReader::read_times(const Fields& fields, NewEvent& event) {
  if (const FlatValue* time = fields.thread_duration;
      time != nullptr && time->text.starts_with('-') && parse_time(time->text, unit_).value_or(Time{}) < Time{}) {
    negative_thread_times_.add([&] {
      return Example{place(), fmt::format("{} has tdur {}.", in_quotes(event.name), abridge(time->text))};
    });
  }
  if (fields.start == nullptr) return note_malformed("ts", nullptr, "a number");
  event.start = read_time(*fields.start, Oddity::Field::start);
  if (!first_start_) first_start_ = event.start;
  if (!event.start || event.kind != EventKind::span) return;
  event.lacks_duration = fields.duration == nullptr;
  if (fields.duration != nullptr) event.duration = read_time(*fields.duration, Oddity::Field::duration);
}

// Viewers take a time that is written as a string, so this does too.
std::optional<Time> TraceEventReader::read_time(const FlatValue& value, Oddity::Field field) {
  const auto time = parse_time(value.text, unit_);
  if (!time && !is_non_finite(value.text)) {
    note_malformed(value.key, &value, "a number");
  } else if (!time || (time->ps == 0 && looks_odd(value.text)) || magnitude(*time) == kFarthestTime) {
    builder_.note_oddity(field, value.key, value.text);  // as a time, it would hide what was written
  }
  if (const size_t point = value.text.rfind('.'); time && point != std::string_view::npos && value.text.back() != '0')
    most_decimals_ = std::max(most_decimals_, value.text.size() - point - 1);
  return time;
}

void TraceEventReader::read_metadata(const NewEvent& event) {
  if (event.arguments == nullptr) return;
  for (const FlatValue& argument : *event.arguments) {
    if (argument.key == "labels"sv && event.name == "process_labels"sv)
      builder_.label_process(event.pid, argument.text);
    if (argument.key != "name"sv) continue;
    if (event.name == "thread_name"sv) builder_.name_track(event.pid, event.tid, argument.text);
    if (event.name == "process_name"sv) builder_.name_process(event.pid, argument.text);
  }
}

void TraceEventReader::note_malformed(std::string_view key, const FlatValue* value, std::string_view wanted) {
  malformed_.add([&] {
    return Example{place(), fmt::format("Event {} needs {} for \"{}\" but has {}.", builder_.size(), wanted, key,
                                        value != nullptr ? abridge(to_json(unflatten(*value))) : "none")};
  });
}

Place TraceEventReader::place() const { return {fmt::format("/{}", builder_.size()), line_}; }

Time TraceEventReader::resolution() const {
  constexpr size_t kFinestPlace = 12;  // a picosecond, where the unit is a second
  const int last_place = -static_cast<int>(std::min(most_decimals_, kFinestPlace));
  const Time tick = std::max(to_time(times_power_of_ten(parse_decimal("1").value(), last_place), unit_), kNanosecond);
  if (!first_start_ || most_decimals_ == 0) return tick;
  // A writer that holds times as doubles rounds a start and an end by up to one step of a double each.
  constexpr std::int64_t kDoubleSteps = std::int64_t{1} << 51;
  return std::max(tick, magnitude(*first_start_) / kDoubleSteps);
}

Trace TraceEventReader::finish(const std::string& path, Findings& faults) {
  const size_t earlier = faults.size();
  malformed_.report(faults, Rule::trace_malformed, Severity::error,
                    fmt::format("The trace has {} that viewers cannot place.", counted(malformed_.count(), "event")));
  unknown_phases_.report(faults, Rule::trace_malformed, Severity::warning,
                         fmt::format("The trace has {} of a phase that the format does not define.",
                                     counted(unknown_phases_.count(), "event")),
                         "Viewers drop such events, and only their starts were checked.");
  bad_readings_.report(
      faults, Rule::trace_malformed, Severity::warning,
      fmt::format("The trace has {} without a number.", counted(bad_readings_.count(), "counter reading")),
      "Viewers drop such readings. Look for a division by zero, or a value that was never set.");
  negative_thread_times_.report(
      faults, Rule::time_negative, Severity::warning,
      fmt::format("The trace has {} below zero.", counted(negative_thread_times_.count(), "thread duration")),
      "Look for a start and an end that were read on different threads.");
  for (size_t i = earlier; i < faults.size(); ++i) faults[i].place.path.insert(0, path);
  return builder_.finish(path, resolution(), faults);
}

}  // namespace tracegold
