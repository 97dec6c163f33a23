// The events of the trace event format. This is the only code that knows its phase letters.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "input/builders/trace_builder.hpp"
#include "input/formats/format.hpp"

namespace tracegold {

// Of a phase letter, current or legacy.
EventKind kind_of_any_phase(char phase);
// Whether viewers drop such an event where it has no id.
bool needs_id(EventKind kind);

class TraceEventReader {
 public:
  explicit TraceEventReader(const ReadOptions& options)
      : unit_(options.unit),

        builder_(options.unit, options.only_arguments) {}

  void add(const RawEvent& raw);
  // Adds a finding to `faults` where events are malformed.
  Trace finish(const std::string& path, Findings& faults);

 private:
  struct Fields;
  // An id of the current event, in the one spelling of all that viewers take to be the same.
  struct Respelled {
    std::string text;
    FlatValue value;

    const FlatValue* as(Kind kind, std::string spelling) {
      text = std::move(spelling);
      value = {.text = text, .kind = kind};
      return &value;
    }
  };

  static const FlatValue* as_flow_id(const FlatValue& id, Respelled& respelled);
  void read_id(const Fields& fields, NewEvent& event);
  void check_readings(const NewEvent& event);
  void read_rare_field(const FlatValue& field, Fields& fields, NewEvent& event);
  void read_phase(char phase, NewEvent& event);
  void read_times(const Fields& fields, NewEvent& event);
  std::optional<Time> read_time(const FlatValue& value, Oddity::Field field);
  void read_metadata(const NewEvent& event);
  void note_malformed(std::string_view key, const FlatValue* value, std::string_view wanted);
  [[nodiscard]] Time resolution() const;
  [[nodiscard]] Place place() const;

  Unit unit_;
  TraceBuilder builder_;
  std::uint32_t line_ = 0;
  size_t most_decimals_ = 0;
  std::optional<Time> first_start_;
  Respelled id_;
  Respelled flow_id_;
  Instances malformed_;
  Instances bad_readings_;
  Instances unknown_phases_;
  Instances negative_thread_times_;
};

}  // namespace tracegold
