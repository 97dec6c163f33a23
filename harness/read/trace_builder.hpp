// Turns the events of the Chrome trace event format into a Trace.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "model/flat_value.hpp"
#include "model/trace.hpp"

namespace tracegold {

struct TraceOptions {
  Unit unit = Unit::us;
  bool keep_arguments = false;
  std::vector<std::string> varying_keys;  // arguments that differ only under these keys are stored once
};

class TraceBuilder {
 public:
  explicit TraceBuilder(TraceOptions options);
  void add(const RawEvent& raw);
  [[nodiscard]] size_t size() const { return trace_.events.size(); }

  // Adds a finding to `faults` where events are malformed.
  Trace finish(std::string path, Findings& faults);

 private:
  struct Fields;
  void read_times(const Fields& fields, Event& event);
  std::optional<Time> read_time(const FlatValue& value);
  void read_arguments(const FlatValue& arguments, Event& event);
  void read_metadata(const Fields& fields, const Event& event);
  void note_oddity(const FlatValue& value, std::string_view parent);
  void note_malformed(std::string_view key, const FlatValue* value, std::string_view wanted);
  std::uint32_t label_for(std::string_view name, std::string_view category);
  std::uint32_t track_for(std::string_view pid, std::string_view tid);
  std::uint32_t link_for(const FlatValue& id);
  std::uint32_t arguments_for(const FlatValue* arguments);

  TraceOptions options_;
  Trace trace_;
  std::uint32_t line_ = 0;
  std::uint32_t last_track_ = 0;
  size_t most_decimals_ = 0;
  std::unordered_map<Hash, std::uint32_t> labels_;
  std::unordered_map<Hash, std::uint32_t> tracks_;
  std::unordered_map<Hash, std::uint32_t> links_;
  std::unordered_map<Hash, std::uint32_t> arguments_;
  std::map<std::string, std::string, std::less<>> process_names_;
  std::map<std::string, size_t, std::less<>> oddities_by_key_;
  Instances malformed_;
};

}  // namespace tracegold
