// What the readers of samplers' JSON share: taking values that must be sound, and building the document from them.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "input/builders/call_graph_builder.hpp"
#include "input/builders/trace_builder.hpp"
#include "model/document.hpp"

namespace tracegold::format {

// Of a measure that is a count of samples.
constexpr MeasureKind kCountOfSamples{.counting = Counting::sampled, .period = whole_weight(1)};

// Nothing for anything but a whole number from zero up, which may be written as text.
std::optional<std::uint64_t> whole_number_in(const Value& value);

// A value that is not what the format needs ends the reading: each of these then throws a Stop with its place.
class TreeReader {
 public:
  explicit TreeReader(Document& document) : document_(document) {}

  // Of a value in the document's tree.
  Place place_of(const Value& value);
  [[noreturn]] void refuse(const Value& value, std::string_view why, Rule rule = Rule::trace_malformed);

  const Value& need(const Value& owner, std::string_view key, Kind kind);
  // The elements of a list that may be null.
  const std::vector<Value>& elements_of(const Value& list);
  // Into a table of `size` rows, each of which is a `noun`.
  size_t index_in(const Value& index, size_t size, std::string_view noun);
  Time time_in(const Value& number, Unit unit);

  // The first call adds the measure.
  size_t measure_for(std::string_view name, const MeasureKind& kind);
  void add_weight(NodeIndex node, size_t measure, const Value& number);
  // For a number from which weights are worked out. An odd one goes to the number rules, and gives nothing.
  std::optional<Weight> amount_in(const Value& number, size_t measure);
  // Keeps those that the object has as notes of the call graph.
  void note(const Value& owner, std::initializer_list<std::string_view> keys);

  // `path` is the event's JSON pointer.
  void add_event(NewEvent event, std::string path, const Value* arguments = nullptr);

  CallGraphBuilder& stacks() { return stacks_; }
  TraceBuilder& events() { return events_; }
  Findings& faults() { return document_.faults; }

  // The document gets a trace if there are events, and a call graph unless there are only events.
  void finish(std::string events_path = "");

 private:
  Document& document_;
  CallGraphBuilder stacks_{Limits{}};
  TraceBuilder events_{Unit::ms};
  std::vector<std::string> event_paths_;
  std::vector<FlatValue> flat_;
  size_t searches_ = 0;
};

}  // namespace tracegold::format
