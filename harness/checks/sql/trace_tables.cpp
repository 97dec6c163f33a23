// The tables that come from a trace's events.
#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "checks/sql/tables.hpp"
#include "model/trace/launches.hpp"

namespace tracegold {
namespace {

// The parents that the file states, or else those of a shape's tree.
class SpanTree {
 public:
  explicit SpanTree(const Profile& profile)
      : trace_(*profile.trace),
        tracks_(events_by_track(trace_, profile.roles.trace.order, [](const Event&) { return true; })),
        parents_(trace_.parents) {
    const bool stated = !parents_.empty();
    parents_.resize(trace_.events.size(), kNoEvent);
    if (stated) return;
    std::vector<EventIndex> open;
    const auto enter = [&](EventIndex event) {
      if (!open.empty()) parents_[event] = open.back();
      open.push_back(event);
    };
    const Time overhang = trace_.tick * 2;  // a start and a duration are rounded apart
    for (const std::vector<EventIndex>& track : tracks_)
      walk_nested(
          trace_, profile.roles.trace.order, track, enter, [&](EventIndex) { open.pop_back(); }, overhang);
  }

  [[nodiscard]] EventIndex parent_of(EventIndex event) const { return parents_[event]; }

  // The innermost span that is open on the event's track at its time.
  [[nodiscard]] EventIndex span_around(EventIndex index) const {
    const Event& event = trace_.events[index];
    const std::vector<EventIndex>& track = tracks_[event.track];
    const auto after = std::ranges::upper_bound(track, event.start(), {},
                                                [&](EventIndex other) { return trace_.events[other].start(); });
    EventIndex span = after == track.begin() ? kNoEvent : *std::prev(after);
    // Stated parents may form a cycle.
    for (size_t steps = 0; span != kNoEvent && steps < track.size(); ++steps, span = parents_[span]) {
      if (trace_.events[span].is_span() && trace_.events[span].end() >= event.start()) return span;
    }
    return kNoEvent;
  }

  // The first span that starts on the event's track at its time or later.
  [[nodiscard]] EventIndex span_after(EventIndex index) const {
    const std::vector<EventIndex>& track = tracks_[trace_.events[index].track];
    const auto from = std::ranges::lower_bound(track, trace_.events[index].start(), {},
                                               [&](EventIndex other) { return trace_.events[other].start(); });
    const auto span = std::find_if(from, track.end(), [&](EventIndex other) { return trace_.events[other].is_span(); });
    return span == track.end() ? kNoEvent : *span;
  }

 private:
  const Trace& trace_;
  std::vector<std::vector<EventIndex>> tracks_;
  std::vector<EventIndex> parents_;
};

Datum event_id(const QueriedOutput& output, EventIndex event) {
  return event == kNoEvent ? Datum() : output.id_of(Thing::event, event);
}

// An event holds up to 106 days, and the trace has the text of a longer duration.
std::map<EventIndex, Time> overlong_durations(const Trace& trace) {
  std::map<EventIndex, Time> durations;
  for (const Oddity& oddity : trace.oddities) {
    const auto time = oddity.field == Oddity::Field::duration ? parse_time(oddity.text, trace.unit) : std::nullopt;
    if (time) durations[oddity.event] = *time;
  }
  return durations;
}

// Nothing where it is not known.
std::optional<Time> span_end(const Trace& trace, EventIndex index, const std::map<EventIndex, Time>& overlong) {
  const Event& event = trace.events[index];
  if (!event.is_span() || event.lacks_duration) return std::nullopt;
  if (magnitude(event.duration()) < Event::kLongest) return event.end();
  if (event.paired) return trace.events[end_of(trace, index)].start();
  const auto written = overlong.find(index);
  return written == overlong.end() ? std::nullopt : std::optional(event.start() + written->second);
}

// With the index of each event, its key and the code of its value.
void for_each_argument(const Trace& trace,
                       const std::function<void(EventIndex, const std::string&, ArgumentStore::Code)>& visit) {
  trace.arguments.for_each([&](EventIndex event, const ArgumentStore::Row& row) {
    const std::vector<std::string>& keys = trace.arguments.keys_of(row.form);
    for (size_t i = 0; i < keys.size(); ++i) visit(event, keys[i], row.codes[i]);
  });
}

// Records are read again from the file, or found in the tree.
void for_each_record(const Profile& profile, const std::function<bool(const Event&)>& wanted,
                     const std::function<void(EventIndex, const Value&)>& visit) {
  const Trace& trace = *profile.trace;
  const Document& document = *profile.document;
  if (std::ranges::none_of(trace.events, wanted)) return;
  EventIndex index = 0;
  if (document.records && document.trace) {
    return document.records->replay([&](const RawEvent& record) {
      if (index < trace.events.size() && wanted(trace.events[index])) visit(index, unflatten(record.value));
      ++index;
    });
  }
  for (; document.tree && index < trace.events.size(); ++index) {
    const Value* record = follow(*document.tree, place_of(trace, index).path);
    if (record != nullptr && wanted(trace.events[index])) visit(index, *record);
  }
}

}  // namespace

void fill_spans(const QueriedOutput& output, const RowSink& rows) {
  if (!output.profile().trace) return;
  const Trace& trace = *output.profile().trace;
  const auto tree = rows.wants("parent") ? std::optional<SpanTree>(output.profile()) : std::nullopt;
  const std::map<EventIndex, Time> overlong = overlong_durations(trace);
  for (EventIndex i = 0; i < trace.events.size(); ++i) {
    const Event& event = trace.events[i];
    if (!event.timed || !(event.is_span() || event.is_begin())) continue;
    const Track& track = trace.tracks[event.track];
    // Both ends are rounded, and not the duration, so that a child never outlasts its parent by rounding.
    const Int128 start = whole_nanoseconds(event.start() - output.start());
    const std::optional<Time> end = span_end(trace, i, overlong);
    rows.add({event_id(output, i), event_id(output, tree ? tree->parent_of(i) : kNoEvent), track.pid, track.tid,
              trace.labels[event.label].name, trace.labels[event.label].category, integer_datum(start),
              end ? integer_datum(whole_nanoseconds(*end - output.start()) - start) : Datum(),
              end ? output.since_start(*end) : Datum(), track.process_name, track.name});
  }
}

void fill_instants(const QueriedOutput& output, const RowSink& rows) {
  if (!output.profile().trace) return;
  const Trace& trace = *output.profile().trace;
  const auto tree = rows.wants("parent") ? std::optional<SpanTree>(output.profile()) : std::nullopt;
  for (EventIndex i = 0; i < trace.events.size(); ++i) {
    const Event& event = trace.events[i];
    if (!event.is_occurrence() || event.is_span() || event.is_begin() || event.kind == EventKind::counter) continue;
    const Track& track = trace.tracks[event.track];
    rows.add({event_id(output, i), event_id(output, tree ? tree->parent_of(i) : kNoEvent), track.pid, track.tid,
              trace.labels[event.label].name, trace.labels[event.label].category, output.since_start(event.start()),
              track.process_name, track.name});
  }
}

void fill_args(const QueriedOutput& output, const RowSink& rows) {
  if (!output.profile().trace) return;
  const Trace& trace = *output.profile().trace;
  const bool wants_text = rows.wants("text");
  for_each_argument(trace, [&](EventIndex event, const std::string& key, ArgumentStore::Code code) {
    const Datum id = event_id(output, output.owner_of(event));
    if (const auto integer = ArgumentStore::integer_of(code); integer && !wants_text)
      return rows.add({id, key, *integer, {}});
    const Value value = trace.arguments.value_of(code);
    rows.add({id, key, value_datum(value), wants_text ? written_datum(value) : Datum()});
  });
}

void fill_counters(const QueriedOutput& output, const RowSink& rows) {
  if (!output.profile().trace) return;
  const Trace& trace = *output.profile().trace;
  const CounterNotes& notes = trace.counter_notes;
  auto carried = notes.carried.begin();
  const auto add_carried_before = [&](EventIndex end) {
    for (; carried != notes.carried.end() && carried->event < end; ++carried) {
      const CounterNotes::Counter& counter = notes.counters[carried->counter];
      rows.add({event_id(output, output.owner_of(carried->event)), counter.pid, counter.tid, counter.name, counter.key,
                output.since_start(trace.events[carried->event].start()),
                value_datum(make_number(carried->value.str()))});
    }
  };
  auto id = notes.ids.begin();
  for_each_argument(trace, [&](EventIndex index, const std::string& key, ArgumentStore::Code code) {
    const Event& event = trace.events[index];
    if (event.kind != EventKind::counter) return;
    add_carried_before(index);
    while (id != notes.ids.end() && id->first < index) ++id;
    std::string name = name_of(trace, index);
    if (id != notes.ids.end() && id->first == index) name += fmt::format("[{}]", id->second.view());
    Value value = trace.arguments.value_of(code);
    if (value.kind == Kind::string && parse_decimal(value.text)) value.kind = Kind::number;
    rows.add({event_id(output, index), trace.tracks[event.track].pid, trace.tracks[event.track].tid, name, key,
              output.since_start(event.start()), value_datum(value)});
  });
  add_carried_before(kNoEvent);
}

void fill_links(const QueriedOutput& output, const RowSink& rows) {
  if (!output.profile().trace) return;
  const Trace& trace = *output.profile().trace;
  const auto tree = trace.flows.empty() ? std::nullopt : std::optional<SpanTree>(output.profile());
  const auto span_at = [&](EventIndex end) {
    if (!tree || !trace.events[end].is_flow()) return event_id(output, end);
    return event_id(output, trace.events[end].binds_to_next ? tree->span_after(end) : tree->span_around(end));
  };
  const auto add_links = [&](std::string_view kind, const std::vector<Link>& links) {
    for (const Link& link : links) {
      rows.add({event_id(output, link.to), kind, name_of(trace, link.to), span_at(link.from), span_at(link.to),
                output.since_start(trace.events[link.from].start()),
                output.since_start(trace.events[link.to].start())});
    }
  };
  add_links("flow", trace.flows);
  add_links("flow", trace.span_flows);
  add_links("launch", launches_of(output.profile()));
  add_links("launch", named_launches_of(output.profile()));
  add_links("reference", trace.references);
}

void fill_fields(const QueriedOutput& output, const RowSink& rows) {
  if (!output.profile().trace) return;
  const auto add_fields = [&](EventIndex index, const Value& record) {
    for (const Value& field : record.items) {
      if (field.key != output.profile().trace->keys.arguments)
        rows.add({event_id(output, index), field.key, value_datum(field), written_datum(field)});
    }
  };
  for_each_record(
      output.profile(), [](const Event&) { return true; }, add_fields);
}

void fill_metadata_events(const QueriedOutput& output, const RowSink& rows) {
  if (!output.profile().trace) return;
  const Trace& trace = *output.profile().trace;
  const auto add_arguments = [&](EventIndex index, const Value& record) {
    const Track& track = trace.tracks[trace.events[index].track];
    const std::vector<Value>& arguments = member(record, trace.keys.arguments).items;
    if (arguments.empty()) rows.add({event_id(output, index), track.pid, track.tid, name_of(trace, index), {}, {}});
    for (const Value& argument : arguments)
      rows.add(
          {event_id(output, index), track.pid, track.tid, name_of(trace, index), argument.key, value_datum(argument)});
  };
  for_each_record(
      output.profile(), [](const Event& event) { return event.kind == EventKind::metadata; }, add_arguments);
}

}  // namespace tracegold
