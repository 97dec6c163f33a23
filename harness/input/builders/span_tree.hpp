// Makes a Trace of spans that name themselves and their parents and have no thread, as in distributed tracing.
// They all go on one track, so that a child nests under its parent in another service.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/text/pattern.hpp"
#include "input/builders/trace_builder.hpp"
#include "model/tree/value.hpp"

namespace tracegold {

// A span, or an event that is recorded inside one.
struct TreeRecord {
  std::string name;
  std::string category;
  std::optional<Time> start;
  std::optional<Time> duration;
  Value arguments = make_object();
  Place place;
  bool may_lack_start = false;
};

// Hexadecimal ids are written in either case, and with or without leading zeros. All zeros is no id. Base64 stays.
std::string plain_id(const std::string& id);

class SpanTreeBuilder {
 public:
  SpanTreeBuilder(Unit unit, RecordKeys keys) : builder_(unit), unit_(unit), keys_(keys) {}

  // Nothing where `value` is null. Anything else that is no number is noted as malformed. Text may hold a number.
  std::optional<Time> time_of(const Value& value, const std::string& record_path);
  // The elements of a list, which may be null. Anything else is noted as malformed.
  const std::vector<Value>& elements_of(const Value& list, const std::string& owner_path);
  void note_malformed(Place place, std::string what);
  // Notes an id that is written but is not `valid`. A reader may refuse it, though it still serves here.
  void check_id(const Value& id, const Pattern& valid, std::string_view wanted, const std::string& record_path);

  // With `parent_elsewhere`, the span says that another process records its parent, which this file may lack.
  void add_span(const TreeRecord& span, const SpanId& id, bool parent_elsewhere = false);
  // Both are of the span that was added last.
  void add_event(const TreeRecord& event);
  void add_reference(const std::string& scope, const std::string& id);

  // Its times count from 1970.
  Trace finish(std::string path, Findings& faults);

 private:
  struct Reference {
    EventIndex from;
    std::string scope;
    std::string id;
  };

  void add(const TreeRecord& record, EventKind kind, SpanId id, EventIndex parent);

  TraceBuilder builder_;
  Unit unit_;
  RecordKeys keys_;
  EventIndex last_span_ = kNoEvent;
  std::vector<SpanId> ids_;
  std::vector<EventIndex> parents_;
  std::vector<EventIndex> with_parent_elsewhere_;
  std::vector<std::string> paths_;
  std::vector<Reference> references_;
  std::vector<FlatValue> flat_;
  Instances malformed_;
  Instances invalid_ids_;
  Instances zero_parents_;
  Instances without_start_;
};

}  // namespace tracegold
