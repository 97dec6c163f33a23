// Makes a copy of a document in which spans are changed, both as typed events and as the records that they came from.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "model/document.hpp"

namespace tracegold {

class TraceEditor {
 public:
  // Of a document that has a trace, with all its arguments, and either records or span ids.
  explicit TraceEditor(const Document& original);

  // Each takes a span of the original: a whole one, or a begin together with its end.
  void move(EventIndex span, Time start, Time duration);
  void rename(EventIndex span, const std::string& name);
  void remove(EventIndex span);
  void repeat(EventIndex span);
  void cut_from_parent(EventIndex span);
  // Of any event that has this argument. Not together with `repeat`.
  void set_argument(EventIndex event, std::string_view key, Value value);

  Document finish();

 private:
  // Kept as steps and made as the records pass by, since a copy of all records costs more than judging them.
  using Edits = std::multimap<EventIndex, std::function<void(Value&)>>;

  static void apply(const Edits& edits, EventIndex event, Value& record);
  [[nodiscard]] Value record_of(EventIndex event) const;
  [[nodiscard]] Records edited_records();
  [[nodiscard]] std::vector<EventIndex> halves_of(EventIndex span) const;
  void set(EventIndex event, std::string_view key, std::string text);
  Document finish_in_tree();

  Document document_;
  Trace& trace_;
  Edits edits_;
  std::vector<Value> added_;  // after the original records
  bool arguments_changed_ = false;
};

// Makes the copy only when it is called, so the original must outlive it.
std::function<Document()> edited_by(const Document& original, std::function<void(TraceEditor&)> edit);

}  // namespace tracegold
