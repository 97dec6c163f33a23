// pprof's Profile message: samples that are lists of locations, with one value for each sample type.
//
// The file is streamed twice, first for its tables and then for its samples, which are never all in memory.
#include <fmt/format.h>
#include <protozero/pbf_reader.hpp>

#include <algorithm>
#include <memory>
#include <unordered_set>
#include <utility>

#include "formats/format.hpp"
#include "model/call_graph_notes.hpp"
#include "model/golden_header.hpp"
#include "read/call_graph_builder.hpp"
#include "read/pprof_tables.hpp"
#include "text/quoting.hpp"

namespace tracegold::format::pprof {
namespace {

using Wire = Message::Wire;

constexpr const char* kSamplesPath = "/sample";
enum : std::uint8_t { kLocationIds = 1, kValues, kLabel };

bool has_wire_type_of_profile(const Message::Field& field) {
  if (field.number > kDocUrl || field.number == kComment) return true;
  return field.wire == (field.number <= kString || field.number == kPeriodType ? Wire::delimited : Wire::varint);
}

bool is_value_type(const Message::Field& field) {
  if (field.number != kSampleType && field.number != kPeriodType) return false;
  const Message type = Message::start_of(field.bytes);
  return type.has(1) && std::ranges::all_of(type.fields(), [](const Message::Field& index) {
           return index.number <= 2 && index.wire == Wire::varint;
         });
}

bool is_sample(const Message::Field& field) {
  const Message sample = Message::start_of(field.bytes);
  return field.number == kSample && sample.has(kLocationIds) && sample.has(kValues) &&
         !is_plain_text(sample.peek(kValues)) &&
         std::ranges::all_of(sample.fields(), [](const Message::Field& part) { return part.number <= kLabel; });
}

// Protobuf has no header. Some writers stream their samples or strings first, and come to the sample types late.
Confidence recognise(const Opening& opening) {
  const Message root = Message::start_of(opening.head);
  const std::vector<Message::Field>& fields = root.fields();
  if (!opening.binary || !std::ranges::all_of(fields, has_wire_type_of_profile)) return Confidence::none;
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

// The fields of the outermost message, one at a time.
class FieldStream {
 public:
  struct Field {
    std::string_view whole;  // with its tag and length; it lives until the next call
    std::optional<std::string_view> sample;
    std::uint64_t offset = 0;
  };

  explicit FieldStream(const Source& source) : reader_(source), limits_(source.limits) {}

  void seek(std::uint64_t offset) {
    if (offset < start_ || offset > start_ + buffer_.size()) {
      reader_.seek(start_ = offset);
      buffer_.clear();
    }
    at_ = offset - start_;
  }

  std::optional<Field> next() {
    constexpr size_t kLongestStart = 15;  // a tag, and a length or an integer
    if (!fill(kLongestStart) && at_ == buffer_.size()) return std::nullopt;
    const std::uint64_t offset = start_ + at_;
    const auto damaged = [&](std::string message) {
      return Stop(Rule::file_malformed, {fmt::format("byte {}", offset)}, std::move(message));
    };
    try {
      protozero::pbf_reader start(&buffer_[at_], buffer_.size() - at_);
      start.next();
      std::uint64_t length = 0;
      const bool delimited = start.wire_type() == protozero::pbf_wire_type::length_delimited;
      if (!delimited) start.skip();
      const char* content = start.data().data();
      if (delimited) length = protozero::decode_varint(&content, buffer_.data() + buffer_.size());
      const auto lead = static_cast<size_t>(content - &buffer_[at_]);
      const bool holds_sample = delimited && start.tag() == kSample;
      if (!fill(lead + std::min(length, limits_.document_bytes))) throw protozero::end_of_buffer_exception();
      if (length > limits_.document_bytes) refuse(limits_, &Limits::document_bytes, {fmt::format("byte {}", offset)});
      const std::string_view whole = std::string_view(buffer_).substr(at_, lead + length);
      at_ += whole.size();
      return Field{whole, holds_sample ? std::optional(whole.substr(lead)) : std::nullopt, offset};
    } catch (const protozero::end_of_buffer_exception&) {
      throw damaged("The protobuf ends early: the field that starts here is cut short.");
    } catch (const protozero::exception& problem) {
      throw damaged(fmt::format("The protobuf is damaged: {}.", problem.what()));
    }
  }

 private:
  bool fill(size_t wanted) {
    constexpr size_t kChunk = 64 << 10;
    if (buffer_.size() - at_ >= wanted) return true;
    buffer_.erase(0, at_);
    start_ += std::exchange(at_, 0);
    while (buffer_.size() < wanted) {
      if (reader_.append_to(buffer_, kChunk) == 0) return false;
    }
    return true;
  }

  ByteReader reader_;
  Limits limits_;
  std::string buffer_;
  std::uint64_t start_ = 0;  // of the buffer in the file
  size_t at_ = 0;
};

std::shared_ptr<PprofTables> read_tables(const Source& source) {
  std::string fields;
  std::uint64_t samples = 0;
  for (FieldStream stream(source); const auto field = stream.next();) {
    if (!field->sample) fields += field->whole;
    if (field->sample && ++samples > source.limits.events) refuse(source.limits, &Limits::events, {});
    if (fields.size() > source.limits.document_bytes) refuse(source.limits, &Limits::document_bytes, {});
  }
  return std::make_shared<PprofTables>(fields);
}

// Its lists are used again for the next one.
struct Sample {
  std::vector<std::uint64_t> locations;  // the innermost first
  std::vector<std::uint64_t> values;
  std::vector<std::string_view> labels;
  std::string others;
};

void parse_sample(std::string_view bytes, std::uint64_t offset, Sample& sample) {
  sample.locations.clear();
  sample.values.clear();
  sample.labels.clear();
  sample.others.clear();
  try {
    protozero::pbf_reader reader(bytes.data(), bytes.size());
    for (const char* start = bytes.data(); reader.next(); start = reader.data().data()) {
      const bool delimited = reader.wire_type() == protozero::pbf_wire_type::length_delimited;
      Message::Field field{reader.tag(), delimited ? Wire::delimited : Wire::fixed64};
      if (delimited) {
        const protozero::data_view view = reader.get_view();
        field.bytes = {view.data(), view.size()};
      } else if (reader.wire_type() == protozero::pbf_wire_type::varint) {
        field.wire = Wire::varint;
        field.bits = reader.get_uint64();
      } else {
        reader.skip();
      }
      if (field.number == kLabel && delimited) {
        sample.labels.push_back(field.bytes);
      } else if (field.number > kValues ||
                 !append_integers(field, field.number == kValues ? sample.values : sample.locations)) {
        sample.others.append(start, reader.data().data());
      }
    }
  } catch (const protozero::exception& problem) {
    throw Stop(Rule::file_malformed, {fmt::format("byte {}", offset)},
               fmt::format("The protobuf is damaged inside a sample: {}.", problem.what()));
  }
}

Value label_of(std::string_view bytes, PprofTables& tables, std::string_view path) {
  Message message = open_pprof_message(bytes, path);
  Value label = make_object();
  add(label, "key", tables.string_at(message.take_integer(1), path));
  if (const std::int64_t index = message.take_integer(2)) add(label, "str", tables.string_at(index, path));
  if (const std::int64_t number = message.take_integer(3)) add(label, "num", make_number(std::to_string(number)));
  if (const std::int64_t index = message.take_integer(4)) add(label, "num_unit", tables.string_at(index, path));
  keep_other_fields(label, message.rest());
  return label;
}

// Named by its stack, for the reader of a golden.
Value record_of(const FieldStream::Field& field, PprofTables& tables) {
  Sample sample;
  parse_sample(field.sample.value(), field.offset, sample);
  std::string stack;
  for (size_t level = sample.locations.size(); level-- > 0;) {
    const auto location = tables.locations().find(sample.locations[level]);
    if (location == tables.locations().end()) continue;
    for (const CallGraph::Function& frame : location->second) stack.append(stack.empty() ? "" : ";").append(frame.name);
  }
  Value record = make_object();
  add(record, "name", make_string(std::move(stack)));
  for (Value& ids = add(record, "location_id", make_array()); const std::uint64_t id : sample.locations)
    ids.items.push_back(make_number(std::to_string(static_cast<std::int64_t>(id))));
  for (Value& values = add(record, "value", make_array()); const std::uint64_t value : sample.values)
    values.items.push_back(make_number(std::to_string(static_cast<std::int64_t>(value))));
  if (!sample.labels.empty()) {
    for (Value& labels = add(record, "label", make_array()); const std::string_view label : sample.labels)
      labels.items.push_back(label_of(label, tables, kSamplesPath));
  }
  keep_other_fields(record, open_pprof_message(sample.others, kSamplesPath).rest());
  return record;
}

Records records_of(const Source& source, const std::shared_ptr<PprofTables>& tables) {
  const auto replay = [source, tables](const EventSink& sink) {
    std::vector<FlatValue> flat;
    for (FieldStream stream(source); const auto field = stream.next();) {
      if (!field->sample) continue;
      const Value record = record_of(*field, *tables);
      flat.clear();
      flatten(record, flat);
      sink({flat[0], field->offset, 0, kSamplesPath});
    }
  };
  auto fetch = [source, tables, stream = std::shared_ptr<FieldStream>()](std::uint64_t offset, std::uint32_t) mutable {
    if (!stream) stream = std::make_shared<FieldStream>(source);
    stream->seek(offset);
    return record_of(stream->next().value(), *tables);
  };
  return {kSamplesPath, {}, replay, fetch};
}

Unit unit_of(const Value& type) {
  const std::string_view unit = member(type, "unit").text;
  if (unit == "nanoseconds") return Unit::ns;
  if (unit == "microseconds") return Unit::us;
  if (unit == "milliseconds") return Unit::ms;
  if (unit == "seconds") return Unit::s;
  return unit == "bytes" ? Unit::byte : parse_unit(unit).value_or(Unit::none);
}

class SampleReader {
 public:
  SampleReader(PprofTables& tables, const Limits& limits) : tables_(tables), limits_(limits), builder_(limits) {
    for (const Value& type : member(tables.tree(), "sample_type").items) {
      const std::string_view name = member(type, "type").text;
      const size_t measure = builder_.add_measure(std::string(name), {unit_of(type)});
      if ((name == "samples" || name == "sample") && unit_of(type) == Unit::none) count_ = measure;
      ++types_;
    }
    if (types_ == 0) builder_.add_measure("samples");
    // In the file's order, since that of a hash table differs between libraries.
    for (const Value& location : member(tables.tree(), "location").items) {
      const Value* id = find(location, "id");
      if (id == nullptr) continue;
      const auto [entry, added] = frames_.try_emplace(static_cast<std::uint64_t>(std::stoll(id->text.str())));
      if (!added) continue;
      for (const CallGraph::Function& frame : tables.locations().at(entry->first))
        entry->second.push_back(builder_.function_for(frame.name, frame.file));
    }
  }

  void add(const FieldStream::Field& field) {
    parse_sample(*field.sample, field.offset, sample_);
    if (sample_.locations.size() > limits_.depth) refuse(limits_, &Limits::depth, {path()});
    for (const std::string_view label : sample_.labels) {
      // Samples share a few labels, such as their thread or the size of an allocation.
      if (labels_seen_.insert(hash_of(label)).second &&
          member(label_of(label, tables_, path()), "key").text == "pprof::base")
        has_base_ = true;
    }
    const NodeIndex node = leaf();
    if (sample_.values.size() == types_) {
      add_values(node);
    } else {
      uneven_.add([&] {
        return Example{{path()}, fmt::format("{} has {}", path(), counted(sample_.values.size(), "value"))};
      });
    }
    ++index_;
  }

  CallGraph finish(Findings& faults) {
    uneven_.report(faults, Rule::stack_length, Severity::error,
                   fmt::format("The profile has {}, and another number of values in {}.",
                               counted(types_, "sample type"), counted(uneven_.count(), "sample")));
    // Only -diff_base marks what it subtracts. No subtraction leaves samples that took less than no time.
    const bool is_difference = has_base_ || (has_negative_ && !signs_disagree_);
    CallGraph graph = builder_.finish();
    graph.counts_samples = count_ && !is_difference;
    for (CallGraph::Measure& measure : graph.measures) measure.kind.may_be_signed = is_difference;
    return graph;
  }

 private:
  [[nodiscard]] std::string path() const { return fmt::format("{}/{}", kSamplesPath, index_); }

  NodeIndex leaf() {
    NodeIndex node = CallGraph::kNoParent;
    for (size_t level = sample_.locations.size(); level-- > 0;) {
      const auto frames = frames_.find(sample_.locations[level]);
      if (frames == frames_.end()) {
        tables_.note_missing(path(), "location", sample_.locations[level]);
        continue;
      }
      for (const FunctionIndex function : frames->second) node = builder_.node_for(node, function);
    }
    return node != CallGraph::kNoParent ? node : builder_.node_for(node, builder_.function_for(""));
  }

  void add_values(NodeIndex node) {
    const auto value = [&](size_t measure) { return static_cast<std::int64_t>(sample_.values[measure]); };
    for (size_t measure = 0; measure < types_; ++measure) {
      builder_.add_weight(node, measure, value(measure),
                          [&] { return Place{fmt::format("{}/value/{}", path(), measure)}; });
      has_negative_ |= value(measure) < 0;
      if (count_ && dimension(builder_.graph().measures[measure].kind.unit) == Dimension::time)
        signs_disagree_ |= value(measure) != 0 && value(*count_) != 0 && (value(measure) < 0) != (value(*count_) < 0);
    }
    if (count_ && value(*count_) > 0 && whole_weight(value(*count_)) < kImpossibleWeight)
      builder_.graph().nodes[node].samples += sample_.values[*count_];
  }

  PprofTables& tables_;
  Limits limits_;
  CallGraphBuilder builder_;
  size_t types_ = 0;
  std::optional<size_t> count_;  // the measure that counts samples
  std::unordered_map<std::uint64_t, std::vector<FunctionIndex>> frames_;
  std::unordered_set<Hash> labels_seen_;
  Sample sample_;
  size_t index_ = 0;
  Instances uneven_;
  bool has_base_ = false;
  bool has_negative_ = false;
  bool signs_disagree_ = false;
};

// A heap profile's period is the mean number of bytes between two samples, so with 1 it has every allocation.
void describe_measures(const Value& tree, CallGraph& graph) {
  const Value& period_type = member(tree, "period_type");
  const Weight period = parse_weight(member(tree, "period").text).value_or(Weight{});
  graph.main_measure = graph.measures.size() - 1;
  for (size_t i = 0; i < graph.measures.size(); ++i) {
    const std::string& name = graph.measures[i].name;
    MeasureKind& kind = graph.measures[i].kind;
    if (name == member(tree, "default_sample_type").text) graph.main_measure = i;
    if (unit_of(period_type) == Unit::byte && period > Weight{}) {
      kind.counting = period == whole_weight(1) ? Counting::exact : Counting::sampled;
    } else if (graph.counts_samples || dimension(unit_of(period_type)) == Dimension::time) {
      kind.counting = Counting::sampled;
      if (name == member(period_type, "type").text && kind.unit == unit_of(period_type)) kind.period = period;
    }
  }
}

void describe_session(const Value& tree, CallGraph& graph) {
  graph.wall_start = parse_time(member(tree, "time_nanos").text, Unit::ns);
  graph.duration = parse_time(member(tree, "duration_nanos").text, Unit::ns);
  if (const Value* dropped = find(tree, "drop_frames")) graph.notes.emplace_back(kDroppedFrames, dropped->text);
}

Document read(const Source& source, const ReadOptions& options) {
  const std::shared_ptr<PprofTables> tables = read_tables(source);
  Document document{.binary = true, .records = records_of(source, tables)};
  SampleReader samples(*tables, source.limits);
  for (FieldStream stream(source); const auto field = stream.next();) {
    if (field->sample) samples.add(*field);
  }
  CallGraph graph = samples.finish(document.faults);
  tables->report(document.faults);
  Value& tree = document.tree.emplace(tables->take_tree());
  add(tree, "sample", make_array());
  add(tree, std::string(kVersionKey), make_number(std::to_string(static_cast<int>(options.version))));
  if (options.records) document.records->replay(options.records);
  if (!options.typed) return document;
  describe_measures(tree, graph);
  describe_session(tree, graph);
  document.calls = std::move(graph);
  document.figures = unnamed_measurements(tree);
  return document;
}

}  // namespace

Format entry() { return {.name = "pprof", .recognise = recognise, .read = read, .since = GoldenVersion::three}; }

}  // namespace tracegold::format::pprof
