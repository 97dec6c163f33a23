#include "input/builders/trace_builder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <span>

#include "base/text/quoting.hpp"

namespace tracegold {

namespace {

void refuse_too_many(size_t count, std::string_view what) {
  if (count > kMostLabelsOrTracks)
    throw Stop(Rule::input_unsupported, {},
               fmt::format("A trace is read with at most {} different {}.", kMostLabelsOrTracks, what));
}

}  // namespace

TraceBuilder::TraceBuilder(Unit unit, std::optional<std::vector<std::string>> only_arguments)
    : trace_{.unit = unit, .arguments = ArgumentStore(std::move(only_arguments))} {}

void TraceBuilder::add(const NewEvent& given) {
  Event& event = trace_.events.emplace_back();
  event.kind = given.kind;
  event.written_kind = given.written_kind;
  event.line = given.line;
  event.label = label_for(given.name, given.category);
  event.track = track_for(given.pid, given.tid);
  event.timed = given.start.has_value();
  event.lacks_duration = given.lacks_duration;
  event.binds_to_next = given.binds_to_next;
  has_halves_ = has_halves_ || event.is_begin() || event.is_end();
  if (given.start) {
    event.set_start(*given.start);
    if (magnitude(*given.start) >= kFarthestTime) note_unheld(Oddity::Field::start, trace_.keys.start, *given.start);
  }
  if (given.duration) {
    event.set_duration(*given.duration);
    if (magnitude(*given.duration) >= Event::kLongest)
      note_unheld(Oddity::Field::duration, trace_.keys.duration, *given.duration);
  }
  if (given.arguments != nullptr) note_odd_arguments(*given.arguments);
  trace_.arguments.append(event.timed ? given.arguments : nullptr);
  if (event.timed && (event.is_flow() || (event.is_async() && event.kind != EventKind::async_instant))) {
    has_hexadecimal_ids_ = has_hexadecimal_ids_ || given.id_is_hexadecimal;
    (event.is_flow() ? flow_parts_ : async_halves_)
        .push_back({number_for_own_id(given), static_cast<EventIndex>(size())});
  } else if (given.id != nullptr && event.kind == EventKind::counter && trace_.arguments.keeps_all()) {
    trace_.counter_notes.ids.emplace_back(static_cast<EventIndex>(size()), given.id->text);
  }
  if (given.flow_id != nullptr && event.timed && (given.flows_in || given.flows_out))
    flowing_spans_.push_back(
        {number_for(given.flow_id), static_cast<EventIndex>(size()), given.flows_in, given.flows_out});
  ++added_;
}

void TraceBuilder::note_odd_arguments(const FlatValue& arguments) {
  for (const FlatValue& argument : std::span(&arguments, arguments.extent)) {
    if (argument.kind != Kind::number || !looks_odd(argument.text)) continue;
    // Inside an object that the program dumped, FLT_MAX and DBL_MAX are its own way to say "never".
    const std::string_view digits = argument.text.substr(argument.text.starts_with('-') ? 1 : 0);
    bool means_never = digits.starts_with("3.40282") || digits.starts_with("1.79769");
    for (auto own = arguments.begin(); means_never && own != arguments.end(); ++own) means_never = &*own != &argument;
    if (!means_never) note_oddity(Oddity::Field::argument, argument.key, argument.text);
  }
}

void TraceBuilder::note_unheld(Oddity::Field field, std::string_view key, Time time) {
  const auto is_noted = [&](const Oddity& oddity) { return oddity.event == size() && oddity.field == field; };
  if (std::ranges::none_of(std::span(trace_.oddities).last(std::min<size_t>(trace_.oddities.size(), 2)), is_noted))
    note_oddity(field, key, spell_in(time, trace_.unit));
}

void TraceBuilder::note_oddity(Oddity::Field field, std::string_view key, std::string_view text) {
  // Ids and addresses are odd in every event. Numbers under one key that have the same length, start and exponent get
  // the same verdict, so a few of each sort will do and none can crowd out another.
  constexpr size_t kLeadingDigits = 3;
  constexpr size_t kMostOfOneSort = 20;
  constexpr size_t kAlwaysKept = 1000;
  constexpr size_t kMostInAll = 100'000;
  if (trace_.oddities.size() >= kMostInAll &&
      (field == Oddity::Field::argument || trace_.oddities.size() >= 2 * kMostInAll)) {
    ++oddities_left_out_;
    return;
  }
  const std::string_view exponent = text.substr(std::min(text.find_first_of("eE"), text.size()));
  const Hash sort =
      combine(combine(hash_of(key), hash_of(text.substr(0, kLeadingDigits))), hash_of(exponent) + text.size());
  if (++oddities_by_sort_[sort] > kMostOfOneSort && trace_.oddities.size() >= kAlwaysKept) return;
  trace_.oddities.push_back({static_cast<EventIndex>(size()), field, std::string(key), std::string(text)});
}

void TraceBuilder::name_track(std::string_view pid, std::string_view tid, std::string_view name) {
  trace_.tracks[track_for(pid, tid)].name = name;
}

void TraceBuilder::name_process(std::string_view pid, std::string_view name) {
  processes_[std::string(pid)].name = name;
}

void TraceBuilder::label_process(std::string_view pid, std::string_view labels) {
  processes_[std::string(pid)].labels = labels;
}

std::uint32_t TraceBuilder::label_for(std::string_view name, std::string_view category) {
  // A trace has few labels, so a glance at the length and the last letter nearly always finds the right one.
  std::uint32_t& recent = recent_labels_[(name.size() * 31 + category.size() * 7 +
                                          (name.empty() ? 0 : static_cast<unsigned char>(name.back()))) %
                                         recent_labels_.size()];
  if (recent < trace_.labels.size() && trace_.labels[recent].name == name && trace_.labels[recent].category == category)
    return recent;
  const auto [entry, added] = labels_.try_emplace(combine(hash_of(name), hash_of(category)), labels_.size());
  if (added) trace_.labels.push_back({std::string(name), std::string(category)});
  if (added) refuse_too_many(labels_.size(), "names");
  return recent = entry->second;
}

std::uint32_t TraceBuilder::track_for(std::string_view pid, std::string_view tid) {
  if (!trace_.tracks.empty() && trace_.tracks[last_track_].tid == tid && trace_.tracks[last_track_].pid == pid) {
    return last_track_;
  }
  const auto [entry, added] = tracks_.try_emplace(combine(hash_of(pid), hash_of(tid)), tracks_.size());
  if (added) trace_.tracks.push_back({std::string(pid), std::string(tid)});
  if (added) refuse_too_many(tracks_.size(), "tracks");
  return last_track_ = entry->second;
}

std::uint32_t TraceBuilder::number_for(const FlatValue* id) {
  if (id == nullptr) return IdentifiedEvent::kNoId;
  std::uint32_t number = 0;
  const auto parsed = std::from_chars(id->text.data(), id->text.data() + id->text.size(), number);
  if (parsed.ec == std::errc{} && parsed.ptr == id->text.data() + id->text.size() && number < kFirstNumbered)
    return number;
  const auto [entry, added] = ids_.try_emplace(fingerprint(*id), kFirstNumbered + ids_.size());
  if (added) id_texts_.emplace_back(id->text);
  return entry->second;
}

std::uint32_t TraceBuilder::number_for_own_id(const NewEvent& event) {
  if (event.id == nullptr || !event.id_is_local) return number_for(event.id);
  const std::string in_process = fmt::format("{} in {}", event.id->text, event.pid);
  const FlatValue id{.text = in_process, .kind = Kind::string};
  return number_for(&id);
}

Trace TraceBuilder::finish(std::string path, Time tick, Findings& faults) {
  trace_.path = std::move(path);
  trace_.tick = tick;
  for (Track& track : trace_.tracks) {
    const auto process = processes_.find(track.pid);
    if (process == processes_.end()) continue;
    track.process_name = process->second.name;
    track.process_labels = process->second.labels;
  }
  if (has_halves_) pair_spans(trace_, async_halves_, unsorted_);
  link_flowing_spans(trace_, std::move(flowing_spans_));
  for (const auto& [id, part] : link_flows(trace_, std::move(flow_parts_))) {
    std::string text = id < kFirstNumbered ? std::to_string(id) : id_texts_[id - kFirstNumbered].str();
    if (std::uint64_t number = 0;
        has_hexadecimal_ids_ &&
        std::from_chars(text.data(), text.data() + text.size(), number).ptr == text.data() + text.size())
      text += fmt::format(" ({:#x})", number);
    trace_.lone_flow_ids[part] = std::move(text);
  }
  if (oddities_left_out_ > 0) {
    faults.push_back(warning(Rule::check_partial, place_of(trace_, trace_.oddities.back()),
                             fmt::format("From here on, {} of extreme size were not checked for sentinels.",
                                         counted(oddities_left_out_, "number"))));
  }
  return std::move(trace_);
}

}  // namespace tracegold
