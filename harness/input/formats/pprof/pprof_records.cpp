#include "input/formats/pprof/pprof_records.hpp"

#include "input/formats/pprof/pprof_sample.hpp"

namespace tracegold::format::pprof {
namespace {

// Named by its stack, for the reader of a golden.
Value record_of(const Sample& sample, PprofTables& tables) {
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

}  // namespace

Records records_of(const Source& source, const std::shared_ptr<PprofTables>& tables) {
  const auto replay = [source, tables](const EventSink& sink) {
    std::vector<FlatValue> flat;
    Sample sample;
    for (proto::FieldStream stream(source); next_sample(stream, sample);) {
      const Value record = record_of(sample, *tables);
      flat.clear();
      flatten(record, flat);
      sink({flat[0], stream.offset(), 0, kSamplesPath});
    }
  };
  auto fetch = [source, tables, stream = std::shared_ptr<proto::FieldStream>()](std::uint64_t offset,
                                                                                std::uint32_t) mutable {
    if (!stream) stream = std::make_shared<proto::FieldStream>(source);
    stream->seek(offset);
    Sample sample;
    if (!next_sample(*stream, sample))
      throw Stop(Rule::input_unreadable, {}, "The file changed while it was being read.");
    return record_of(sample, *tables);
  };
  return {kSamplesPath, {}, replay, fetch};
}

}  // namespace tracegold::format::pprof
