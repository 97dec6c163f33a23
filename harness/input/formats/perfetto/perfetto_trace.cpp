#include "input/formats/perfetto/perfetto_trace.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "base/text/quoting.hpp"
#include "input/formats/perfetto/perfetto_records.hpp"

namespace tracegold::perfetto {

TraceMaker::TraceMaker(const Survey& survey, const ReadOptions& options)
    : survey_(survey), builder_(Unit::us, options.only_arguments), keeps_readings_(!options.only_arguments) {
  builder_.allow_any_order();
}

Place TraceMaker::place() const { return {fmt::format("{}/{}", kRecordsPath, builder_.size())}; }

void TraceMaker::check_reading(const Decoded::Reading& reading) {
  if (!reading.counter->is_time || !reading.value.starts_with('-')) return;
  (reading.counter->is_thread_time ? negative_thread_times_ : negative_times_).add([&] {
    return Example{place(), fmt::format("{} is {}.", in_quotes(reading.counter->label), reading.value)};
  });
}

void TraceMaker::keep_reading(const Decoded::Reading& reading) {
  const auto [number, is_new] = counter_numbers_.try_emplace(reading.counter, counter_numbers_.size());
  if (is_new) {
    const TrackDescription& track = survey_.tracks.by_uuid.at(reading.counter->track);
    carried_.counters.push_back({track.pid, track.tid, track.name, reading.counter->label});
  }
  carried_.carried.push_back({static_cast<EventIndex>(builder_.size()), number->second, reading.value});
}

void TraceMaker::note_order(const Decoded& decoded) {
  const NewEvent& event = decoded.event;
  const auto index = static_cast<EventIndex>(builder_.size());
  if (event.kind == EventKind::begin) last_begin_ = {index, decoded.packet.sequence};
  if (event.kind != EventKind::end) return;
  if (last_begin_.event != kNoEvent && last_begin_.sequence == decoded.packet.sequence) {
    if (index >= in_written_pair_.size()) in_written_pair_.resize(size_t{2} * index + 1);
    in_written_pair_[last_begin_.event] = in_written_pair_[index] = true;
  }
  last_begin_.event = kNoEvent;
}

void TraceMaker::add(const Decoded& decoded) {
  const NewEvent& event = decoded.event;
  if (decoded.flaw != Flaw::none) {
    flaws_[decoded.flaw].add([&] {
      const bool named = decoded.is_event && !event.name.empty();
      const char* const unnamed = decoded.packet.kind == kPacketEvent ? "An event" : "A packet";
      return Example{place(), fmt::format("{} {}.", named ? in_quotes(event.name) : unnamed, decoded.flaw_text)};
    });
  }
  if (decoded.reading) check_reading(*decoded.reading);
  for (const Decoded::Reading& extra : decoded.extras) {
    check_reading(extra);
    if (keeps_readings_ && event.start) keep_reading(extra);
    if (looks_odd(extra.value)) builder_.note_oddity(Oddity::Field::argument, extra.counter->label, extra.value);
  }
  if (event.start) {
    const auto index = static_cast<EventIndex>(builder_.size());
    for (const std::uint64_t id : decoded.flows) flow_parts_.push_back({id, index, false});
    for (const std::uint64_t id : decoded.ending_flows) flow_parts_.push_back({id, index, true});
    note_order(decoded);
  }
  builder_.add(event);
}

// Only tracks that have an event are in the trace, though a browser describes thousands.
void TraceMaker::name_tracks(Trace& trace) const {
  const Tracks& tracks = survey_.tracks;
  std::map<std::pair<std::string_view, std::string_view>, std::string_view> names;
  for (const auto& [uuid, track] : tracks.by_uuid) {
    const bool is_thread = !track.tid.starts_with('#');
    std::string_view& name = names[{track.pid, track.tid}];
    // Several tracks can stand for one thread, and they are visited in no set order.
    name = is_thread || !track.name.empty() ? std::max<std::string_view>(name, track.name) : "(unnamed)";
  }
  for (const auto& [thread, name] : tracks.thread_names) names[{thread.first, thread.second}] = name;
  for (Track& track : trace.tracks) {
    if (const auto named = names.find({track.pid, track.tid}); named != names.end()) track.name = named->second;
    if (const auto named = tracks.process_names.find(track.pid); named != tracks.process_names.end())
      track.process_name = named->second;
  }
}

// A flow runs through its events in the order of their times, until one ends it and sets its id free. So only a flow of
// two events, of which the earlier one ends it, can be seen to run backwards.
void TraceMaker::link_flows(Trace& trace) {
  const auto by_id = [](const FlowPart& part) { return std::pair(part.id, part.event); };
  if (!std::ranges::is_sorted(flow_parts_, {}, by_id)) std::ranges::sort(flow_parts_, {}, by_id);
  const auto by_time = [&](const FlowPart& part) {
    return std::tuple(trace.events[part.event].start(), part.ends, part.event);
  };
  for (std::vector<FlowPart> parts; !flow_parts_.empty(); parts.clear()) {
    for (const std::uint64_t id = flow_parts_.front().id; !flow_parts_.empty() && flow_parts_.front().id == id;
         flow_parts_.pop_front())
      parts.push_back(flow_parts_.front());
    std::ranges::sort(parts, {}, by_time);
    if (parts.size() == 2 && parts[0].ends && !parts[1].ends) std::swap(parts[0], parts[1]);
    if (parts[0].ends) trace.unstarted_flows.push_back(parts[0].event);
    for (size_t i = 1; i < parts.size(); ++i) {
      if (!parts[i - 1].ends) trace.span_flows.push_back({parts[i - 1].event, parts[i].event});
    }
  }
}

void TraceMaker::report_flaws(Findings& faults) {
  // What a lost packet would have defined is no fault of the writer.
  const bool is_whole = !survey_.has_losses() && !flaws_.contains(Flaw::lost_state);
  const Severity severity = is_whole ? Severity::error : Severity::warning;
  const auto report = [&](Flaw flaw, Rule rule, Severity how, std::string_view what, std::string_view hint) {
    const Instances& events = flaws_[flaw];
    events.report(faults, rule, how, fmt::format("The trace has {} {}.", counted(events.count(), "event"), what), hint);
  };
  report(Flaw::lost_state, Rule::trace_incomplete, Severity::warning, "that viewers skip, and that no rule looks at",
         "A sequence's first packet, and the first after a loss, must clear its incremental state.");
  report(Flaw::unknown_clock, Rule::clock_mixed, severity,
         fmt::format("on a clock that no snapshot relates to {}", spell_clock(survey_.clocks.trace_clock())),
         "Viewers drop such events. Write a clock snapshot that has both clocks.");
  report(Flaw::unplaced, Rule::trace_malformed, severity, "that viewers cannot place", "");
  report(Flaw::unknown_id, Rule::trace_malformed, severity, "with an unknown interned id",
         "Interned data holds for one sequence, and must be written again after its state is cleared.");
  report(Flaw::unknown_track, Rule::trace_malformed, severity, "with an unknown track",
         "Write a track descriptor for each uuid.");
  // Chromium leaves out the parents of a few tracks in an ordinary recording.
  report(Flaw::unknown_parent, Rule::trace_malformed, survey_.by_service ? Severity::warning : severity,
         "whose track has no place among the others", "Viewers drop such events. Describe each parent_uuid as well.");
  report(Flaw::bad_counter, Rule::trace_malformed, severity, "with a counter value that viewers drop", "");
  report(Flaw::unknown_detail, Rule::trace_malformed, Severity::warning, "of which viewers lose a part", "");
  const Instances& uncleared = flaws_[Flaw::never_cleared];
  uncleared.report(faults, Rule::trace_incomplete, Severity::warning,
                   fmt::format("The trace has {} whose sequence has not yet cleared its incremental state.",
                               counted(uncleared.count(), "packet")),
                   "Until it has, viewers skip its interned data and thread descriptors. Set "
                   "SEQ_INCREMENTAL_STATE_CLEARED on its first packet.");
  negative_thread_times_.report(
      faults, Rule::time_negative, Severity::error,
      fmt::format("The trace has {} below zero.", counted(negative_thread_times_.count(), "thread time")));
  negative_times_.report(faults, Rule::time_negative, Severity::warning,
                         fmt::format("Below zero: {} of a counter of time.", counted(negative_times_.count(), "value")),
                         "That is right only if the counter is a difference, such as a delay that can be early.");
}

// Sorted by time, the halves of a track always nest. So a span that ends too early, and two that cross, show only where
// the writer put each begin beside its end.
void TraceMaker::report_parted_halves(const Trace& trace, Findings& faults) const {
  const auto is_written_pair = [&](EventIndex end) { return end < in_written_pair_.size() && in_written_pair_[end]; };
  Instances backwards;
  Instances crossing;
  Link halves{kNoEvent, kNoEvent};
  for (EventIndex index = 0; index < in_written_pair_.size(); ++index) {
    if (!in_written_pair_[index]) continue;
    halves = {halves.to, index};
    if (!trace.events[index].is_end()) continue;
    const Event& begin = trace.events[halves.from];
    const Event& end = trace.events[halves.to];
    if (begin.track != end.track || (begin.paired && begin.end() == end.start())) continue;
    const auto note = [&](Instances& spans, const std::string& text) {
      spans.add([&] { return Example{place_of(trace, halves.from), in_quotes(name_of(trace, halves.from)) + text}; });
    };
    if (end.start() < begin.start()) {
      note(backwards, fmt::format(" is followed by an end {} before its start.", spell(begin.start() - end.start())));
    } else if (begin.paired && begin.end() > end.start() && is_written_pair(end_of(trace, halves.from))) {
      note(crossing, fmt::format(" is written to last {}, and is drawn to last {}.", spell(end.start() - begin.start()),
                                 spell(begin.duration())));
    }
  }
  backwards.report(faults, Rule::time_negative, Severity::warning,
                   fmt::format("In the order of writing, the trace has {} with the end before the start.",
                               counted(backwards.count(), "span")),
                   "Viewers sort by time, and give that end to another span.");
  crossing.report(faults, Rule::span_overlap, Severity::warning,
                  fmt::format("In the order of writing, the trace has {} crossed by another of the same track.",
                              counted(crossing.count(), "span")),
                  "Viewers sort by time, and swap their ends. Put spans that overlap on tracks of their own.");
}

Trace TraceMaker::finish(Findings& faults) {
  const Clocks& clocks = survey_.clocks;
  Trace trace = builder_.finish(kRecordsPath, clocks.coarsest_unit(), faults);
  trace.has_unread_records = !survey_.unread.empty() || survey_.foreign_packets > 0;
  name_tracks(trace);
  link_flows(trace);
  report_omissions(survey_, faults);
  report_flaws(faults);
  report_parted_halves(trace, faults);
  trace.counter_notes.counters = std::move(carried_.counters);
  trace.counter_notes.carried = std::move(carried_.carried);
  return trace;
}

}  // namespace tracegold::perfetto
