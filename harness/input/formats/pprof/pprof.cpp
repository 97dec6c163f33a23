// pprof's Profile message: samples that are lists of locations, with one value for each sample type.
//
// The file is streamed twice, first for its tables and then for its samples, which are never all in memory.
#include <algorithm>
#include <memory>

#include "input/formats/format.hpp"
#include "input/formats/pprof/pprof_graph.hpp"
#include "input/formats/pprof/pprof_records.hpp"
#include "input/formats/pprof/pprof_sample.hpp"

namespace tracegold::format::pprof {
namespace {

using Wire = Message::Wire;

bool has_wire_type_of_profile(const Message::Field& field) {
  if (field.number > kDocUrl || field.number == kComment) return true;
  return field.wire == (field.number <= kString || field.number == kPeriodType ? Wire::delimited : Wire::varint);
}

bool is_string_index(const Message::Field& index) { return index.number <= 2 && index.wire == Wire::varint; }

bool is_value_type(const Message::Field& field) {
  if (field.number != kSampleType && field.number != kPeriodType) return false;
  const Message type = Message::start_of(field.bytes);
  return type.has(1) && std::ranges::all_of(type.fields(), is_string_index);
}

// The fields may come in any order, so this reads on until it has seen a sample type and the empty first string. Other
// formats give themselves away within a field or two.
bool has_types_and_strings(const Source& source) {
  bool has_type = false;
  bool has_strings = false;
  try {
    proto::FieldStream stream(source);
    for (proto::Field field; !(has_type && has_strings) && stream.next(field);) {
      if (!has_wire_type_of_profile(field) || (field.number == kString && !has_strings && !field.bytes.empty()))
        return false;
      if (field.number == kSampleType &&
          !std::ranges::all_of(Message(field.bytes, field.bytes).fields(), is_string_index))
        return false;
      has_type |= field.number == kSampleType;
      has_strings |= field.number == kString;
    }
  } catch (const Stop&) {
    return false;  // the format that takes the file reports that
  }
  return has_type && has_strings;
}

bool is_sample(const Message::Field& field) {
  const Message sample = Message::start_of(field.bytes);
  return field.number == kSample && sample.has(kLocationIds) && sample.has(kValues) &&
         !is_plain_text(sample.peek(kValues)) &&
         std::ranges::all_of(sample.fields(), [](const Message::Field& part) { return part.number <= kLabel; });
}

// Protobuf has no header. A file that is cut short or damaged has to be told by its first fields.
Confidence recognise(const Opening& opening) {
  const Message root = Message::start_of(opening.head);
  const std::vector<Message::Field>& fields = root.fields();
  if (!opening.binary || !std::ranges::all_of(fields, has_wire_type_of_profile)) return Confidence::none;
  if (has_types_and_strings(opening.source)) return Confidence::likely;
  if (std::ranges::any_of(fields, is_value_type)) {
    return root.has(kSample) || root.has(kString) || root.has(kLocation) || root.has(kMapping) || root.has(kFunction)
               ? Confidence::likely
               : Confidence::none;
  }
  constexpr std::ptrdiff_t kManyFields = 16;
  const bool strings_first =
      std::ranges::count(fields, kString, &Message::Field::number) >= kManyFields && root.peek(kString).empty();
  return !root.has(kSampleType) && (strings_first || std::ranges::count_if(fields, is_sample) >= kManyFields)
             ? Confidence::hint
             : Confidence::none;
}

std::shared_ptr<PprofTables> read_tables(const Source& source) {
  std::string fields;
  std::uint64_t samples = 0;
  proto::FieldStream stream(source);
  for (proto::Field field; stream.next(field);) {
    if (key(field) != proto::delimited(kSample)) {
      fields += stream.with_tag();
    } else if (++samples > source.limits.events) {
      refuse(source.limits, &Limits::events, {});
    }
    if (fields.size() > source.limits.document_bytes) refuse(source.limits, &Limits::document_bytes, {});
  }
  return std::make_shared<PprofTables>(fields);
}

Document read(const Source& source, const ReadOptions& options) {
  const std::shared_ptr<PprofTables> tables = read_tables(source);
  Document document{.binary = true, .records = records_of(source, tables)};
  CallGraph graph = read_graph(source, *tables, InlinedCalls::apart, document.faults);
  tables->report(document.faults);
  Value& tree = document.tree.emplace(tables->take_tree());
  add(tree, "sample", make_array());
  if (options.records) document.records->replay(options.records);
  if (!options.typed) return document;
  if (std::ranges::any_of(tables->locations(), [](const auto& location) { return location.second.size() > 1; })) {
    graph.without_inlined_calls = [source] {
      Findings reported_before;
      return read_graph(source, *read_tables(source), InlinedCalls::in_caller, reported_before);
    };
  }
  document.calls = std::move(graph);
  document.figures = unnamed_measurements(tree);
  return document;
}

}  // namespace

Format entry() { return {.name = "pprof", .recognise = recognise, .read = read}; }

}  // namespace tracegold::format::pprof
