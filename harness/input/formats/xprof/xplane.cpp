// XSpace, the message in a .xplane.pb file: planes hold lines, lines hold events, and names are interned per plane.
//
// A plane is a process and a line a track. The records are spelled as trace events, so that one selector serves both
// formats; all that is not an event is under "planes".
#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

#include "base/text/quoting.hpp"
#include "input/builders/trace_builder.hpp"
#include "input/formats/xprof/protobuf_tree.hpp"

namespace tracegold::format::xplane {
namespace {

// Field numbers, by message.
enum : std::uint8_t { kSpacePlanes = 1, kSpaceErrors = 2, kSpaceWarnings = 3, kSpaceHosts = 4 };
enum : std::uint8_t {
  kPlaneId = 1,
  kPlaneName = 2,
  kPlaneLines = 3,
  kPlaneEventMetadata = 4,
  kPlaneStatMetadata = 5,
  kPlaneStats = 6
};
enum : std::uint8_t {
  kLineId = 1,
  kLineName = 2,
  kLineStartNs = 3,
  kLineEvents = 4,
  kLineDurationPs = 9,
  kLineDisplayId = 10
};
enum : std::uint8_t {
  kEventName = 1,
  kEventOffsetPs = 2,
  kEventDurationPs = 3,
  kEventStats = 4,
  kEventOccurrences = 5
};
enum : std::uint8_t {
  kStatName = 1,
  kStatDouble = 2,
  kStatUnsigned = 3,
  kStatSigned = 4,
  kStatText = 5,
  kStatBytes = 6,
  kStatReference = 7
};
enum : std::uint8_t { kEntryKey = 1, kEntryValue = 2 };
enum : std::uint8_t {
  kMetadataId = 1,
  kMetadataName = 2,
  kMetadataBytes = 3,
  kMetadataDisplayName = 4,
  kMetadataStats = 5
};

// Other messages also start with a repeated field 1, but theirs is not an id, a name in plain text and further
// messages.
Confidence recognise(const Opening& opening) {
  const Message space = Message::start_of(opening.head);
  if (space.fields().empty() || space.fields()[0].number > kSpaceHosts ||
      space.fields()[0].wire != Message::Wire::delimited)
    return Confidence::none;
  if (opening.name.ends_with(".xplane.pb")) return Confidence::certain;
  const Message plane = Message::start_of(space.peek(kSpacePlanes));
  const bool fits = std::ranges::all_of(plane.fields(), [](const Message::Field& field) {
    return field.number > kPlaneStats ||
           field.wire == (field.number == kPlaneId ? Message::Wire::varint : Message::Wire::delimited);
  });
  const std::string_view name = plane.peek(kPlaneName);
  const bool named = !name.empty() && is_plain_text(name) && name[0] != '\n';
  const bool has_line = name.empty() && plane.has(kPlaneLines) && plane.has(kPlaneEventMetadata);
  return opening.binary && fits && (named || has_line) ? Confidence::likely : Confidence::none;
}

Value integer_value(std::int64_t number) { return make_number(std::to_string(number)); }
Value time_value(Time time) { return make_number(spell_in(time, Unit::us)); }

// The names of a plane's events, or of its statistics.
class Names {
 public:
  Names(const Message& plane, const std::vector<std::string_view>& entries) {
    for (const std::string_view bytes : entries) {
      Message entry = plane.open(bytes);
      const std::string name = text_value(entry.take_message(kEntryValue).peek(kMetadataName)).text.str();
      ++uses_[by_id_[entry.take_integer(kEntryKey)] = name];
    }
  }

  [[nodiscard]] bool has(std::int64_t id) const { return by_id_.contains(id); }

  [[nodiscard]] std::string of(std::int64_t id) const {
    const auto found = by_id_.find(id);
    return found != by_id_.end() ? found->second : fmt::format("<no metadata for id {}>", id);
  }

  // Where it is, the name alone does not say which entry is meant.
  [[nodiscard]] bool is_shared(const std::string& name) const { return uses_.contains(name) && uses_.at(name) > 1; }

 private:
  std::unordered_map<std::int64_t, std::string> by_id_;
  std::unordered_map<std::string, size_t> uses_;
};

class SpaceReader {
 public:
  SpaceReader(const Source& source, const ReadOptions& options)
      : file_(read_all(source)),
        options_(options),
        limits_(source.limits),
        builder_(Unit::us, options.only_arguments) {}

  Document read() {
    Message space(file_, file_);
    Value planes = make_array();
    for (const std::string_view plane : space.take_repeated(kSpacePlanes))
      planes.items.push_back(read_plane(space.open(plane)));

    Value tree = make_object();
    add(tree, "xplane", std::move(environment_));
    add(tree, "traceEvents", make_array());
    Findings faults;
    add(tree, "planes", std::move(planes));
    for (const auto& [key, field] :
         {std::pair{"errors", kSpaceErrors}, {"warnings", kSpaceWarnings}, {"hostnames", kSpaceHosts}}) {
      Value& list = add(tree, key, make_array());
      for (const std::string_view text : space.take_repeated(field)) list.items.push_back(text_value(text));
    }
    keep_other_fields(tree, space.rest());
    report_errors(member(tree, "errors"), faults);
    report_missing_metadata(faults);
    Document document = document_of_fields(std::move(tree));
    document.faults = std::move(faults);
    if (options_.typed) document.trace = builder_.finish(kPath, kNanosecond, document.faults);
    document.records = hold_records(kPath, std::move(records_));
    return document;
  }

 private:
  static constexpr const char* kPath = "/traceEvents";

  static void report_errors(const Value& errors, Findings& faults) {
    Instances reported;
    for (const Value& text : errors.items) reported.add([&] { return Example{{"/errors"}, in_quotes(text.text)}; });
    reported.report(
        faults, Rule::trace_incomplete, Severity::warning,
        fmt::format("The profiler itself reports {}, so events may be missing.", counted(reported.count(), "error")));
  }

  void report_missing_metadata(Findings& faults) const {
    constexpr std::string_view kHint =
        "Each plane has its own ids. Copy the metadata with whatever moves between planes.";
    nameless_.report(
        faults, Rule::trace_malformed, Severity::error,
        fmt::format("The trace has {} to metadata that is not there.", counted(nameless_.count(), "reference")), kHint);
    textless_.report(
        faults, Rule::trace_malformed, Severity::warning,
        fmt::format("The trace has {} whose text is not in the metadata.", counted(textless_.count(), "stat")), kHint);
  }

  std::string look_up(const Names& names, std::int64_t id, std::string_view what, Instances& missing) const {
    if (!names.has(id)) {
      missing.add([&] {
        return Example{
            {in_event_ ? fmt::format("{}/{}", kPath, records_.size()) : fmt::format("/planes/{}", planes_ - 1)},
            fmt::format("The plane {} has no {} metadata with the id {}.", in_quotes(plane_name_), what, id)};
      });
    }
    return names.of(id);
  }

  Value read_plane(Message plane) {
    const std::vector<std::string_view> event_entries = plane.take_repeated(kPlaneEventMetadata);
    const std::vector<std::string_view> stat_entries = plane.take_repeated(kPlaneStatMetadata);
    const Names event_names(plane, event_entries);
    stat_names_.emplace(plane, stat_entries);
    pid_ = std::to_string(++planes_);

    Value described = make_object();
    const std::string name = add(described, "name", text_value(plane.take_bytes(kPlaneName))).text.str();
    plane_name_ = name;
    add(described, "id", integer_value(plane.take_integer(kPlaneId)));
    const Value stats = add(described, "stats", read_stats(plane, kPlaneStats));
    if (name == "Task Environment") environment_ = stats;
    builder_.name_process(pid_, name);
    add_name("process_name", "0", name);

    Value& lines = add(described, "lines", make_array());
    for (const std::string_view line : plane.take_repeated(kPlaneLines))
      lines.items.push_back(read_line(plane.open(line), event_names));
    add(described, "event_metadata", read_metadata(event_entries));
    add(described, "stat_metadata", read_metadata(stat_entries));
    keep_other_fields(described, plane.rest());
    return described;
  }

  // A map is written in no set order, so its entries are sorted by their keys.
  Value read_metadata(const std::vector<std::string_view>& entries) {
    std::multimap<std::int64_t, Value> by_key;
    for (const std::string_view bytes : entries) {
      Message entry(bytes, file_);
      Message metadata = entry.take_message(kEntryValue);
      const std::int64_t key = entry.take_integer(kEntryKey);
      Value& described = by_key.emplace(key, make_object())->second;
      add(described, "name", text_value(metadata.take_bytes(kMetadataName)));
      add(described, "key", integer_value(key));
      add(described, "id", integer_value(metadata.take_integer(kMetadataId)));
      if (metadata.has(kMetadataBytes)) add(described, "bytes", bytes_value(metadata.take_bytes(kMetadataBytes)));
      if (metadata.has(kMetadataDisplayName))
        add(described, "display_name", text_value(metadata.take_bytes(kMetadataDisplayName)));
      if (metadata.has(kMetadataStats)) add(described, "stats", read_stats(metadata, kMetadataStats));
      keep_other_fields(described, metadata.rest());
      keep_other_fields(described, entry.rest(), "entry");
    }
    Value list = make_array();
    for (auto& entry : by_key) list.items.push_back(std::move(entry.second));
    return list;
  }

  Value read_line(Message line, const Names& event_names) {
    Value described = make_object();
    const std::string name = add(described, "name", text_value(line.take_bytes(kLineName))).text.str();
    const std::string tid = add(described, "tid", integer_value(line.take_integer(kLineId))).text.str();
    const Time base = kNanosecond * line.take_integer(kLineStartNs);
    add(described, "ts", time_value(base));
    add(described, "dur", time_value({line.take_integer(kLineDurationPs)}));
    if (line.has(kLineDisplayId)) add(described, "display_id", integer_value(line.take_integer(kLineDisplayId)));
    builder_.name_track(pid_, tid, name);
    add_name("thread_name", tid, name);
    in_event_ = true;
    for (const std::string_view event : line.take_repeated(kLineEvents))
      read_event(line.open(event), event_names, tid, base);
    in_event_ = false;
    keep_other_fields(described, line.rest());
    return described;
  }

  void read_event(Message event, const Names& names, const std::string& tid, Time base) {
    const std::int64_t id = event.take_integer(kEventName);
    const std::string name = look_up(names, id, "event", nameless_);
    const bool aggregate = event.has(kEventOccurrences);
    const NewEvent typed{.kind = EventKind::span,
                         .written_kind = 'X',
                         .name = name,
                         .category = aggregate ? "aggregate" : "",
                         .pid = pid_,
                         .tid = tid,
                         .start = base + Time{event.take_integer(kEventOffsetPs)},
                         .duration = Time{event.take_integer(kEventDurationPs)}};
    Value record = record_of(typed, read_stats(event, kEventStats));
    if (aggregate) add(record, "occurrences", integer_value(event.take_integer(kEventOccurrences)));
    if (names.is_shared(name)) add(record, "metadata_key", integer_value(id));
    keep_other_fields(record, event.rest());
    add_event(typed, record);
  }

  Value stat_value(Message& stat) {
    if (stat.has(kStatDouble)) return real_value(stat.take_real(kStatDouble));
    if (stat.has(kStatUnsigned))
      return make_number(std::to_string(static_cast<std::uint64_t>(stat.take_integer(kStatUnsigned))));
    if (stat.has(kStatSigned)) return integer_value(stat.take_integer(kStatSigned));
    if (stat.has(kStatText)) return text_value(stat.take_bytes(kStatText));
    if (stat.has(kStatReference))
      return make_string(look_up(*stat_names_, stat.take_integer(kStatReference), "stat", textless_));

    return stat.has(kStatBytes) ? bytes_value(stat.take_bytes(kStatBytes)) : Value{};
  }

  Value read_stats(Message& owner, std::uint32_t field) {
    Value stats = make_object();
    std::unordered_map<std::string, size_t> uses;
    for (const std::string_view bytes : owner.take_repeated(field)) {
      Message stat = owner.open(bytes);
      // A stat may repeat, which a key may not.
      std::string name = look_up(*stat_names_, stat.take_integer(kStatName), "stat", nameless_);
      if (const size_t use = ++uses[name]; use > 1) name += fmt::format(" #{}", use);
      add(stats, name, stat_value(stat));
      keep_other_fields(stats, stat.rest(), name);
    }
    return stats;
  }

  void add_name(std::string_view of, const std::string& tid, const std::string& name) {
    const NewEvent typed{.kind = EventKind::metadata, .written_kind = 'M', .name = of, .pid = pid_, .tid = tid};
    Value arguments = make_object();
    add(arguments, "name", make_string(name));
    add_event(typed, record_of(typed, std::move(arguments)));
  }

  // Its arguments are its first member.
  static Value record_of(const NewEvent& event, Value arguments) {
    Value record = make_object();
    add(record, "args", std::move(arguments));
    add(record, "ph", make_string({&event.written_kind, 1}));
    add(record, "name", make_string(std::string(event.name)));
    if (!event.category.empty()) add(record, "cat", make_string(std::string(event.category)));
    add(record, "pid", make_number(std::string(event.pid)));
    add(record, "tid", make_number(std::string(event.tid)));
    if (event.start) add(record, "ts", time_value(*event.start));
    if (event.duration) add(record, "dur", time_value(*event.duration));
    return record;
  }

  void add_event(NewEvent typed, const Value& record) {
    if (records_.size() == limits_.events) refuse(limits_, &Limits::events, {});
    flat_.clear();
    flatten(record, flat_);
    typed.arguments = &flat_[1];
    if (options_.typed) builder_.add(typed);
    if (options_.records) options_.records({flat_[0], records_.size(), 0, kPath});
    records_.emplace_back(flat_[0]);
  }

  std::string file_;
  const ReadOptions& options_;
  const Limits& limits_;
  TraceBuilder builder_;
  std::vector<PackedValue> records_;
  std::vector<FlatValue> flat_;
  Value environment_ = make_object();
  size_t planes_ = 0;
  Instances nameless_;  // events and stats
  Instances textless_;  // stats whose value is a reference
  // Of the plane that is being read.
  std::string plane_name_;
  bool in_event_ = false;
  std::string pid_;
  std::optional<Names> stat_names_;
};

Document read(const Source& source, const ReadOptions& options) { return SpaceReader(source, options).read(); }

}  // namespace

Format entry() { return {"xplane", recognise, read}; }

}  // namespace tracegold::format::xplane
