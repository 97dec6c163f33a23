// Makes a Trace of typed events, for any format: it stores names once, notes odd numbers, and joins halves and flows.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "input/builders/span_pairing.hpp"
#include "model/trace/trace.hpp"
#include "model/tree/flat_value.hpp"

namespace tracegold {

struct NewEvent {
  EventKind kind = EventKind::none;
  char written_kind = 0;
  std::string_view name;
  std::string_view category;
  std::string_view pid;
  std::string_view tid;
  std::optional<Time> start;
  std::optional<Time> duration;
  bool lacks_duration = false;
  const FlatValue* id = nullptr;  // shared by the parts of one async span or flow
  const FlatValue* arguments = nullptr;
  std::uint32_t line = 0;
  bool id_is_local = false;    // to its process
  bool binds_to_next = false;  // as Event's
  // A span may itself be an end of a flow.
  bool flows_in = false;
  bool flows_out = false;
  const FlatValue* flow_id = nullptr;
  bool id_is_hexadecimal = false;  // in the file, though `id` has it in decimal
};

// Cheap enough for every number of a trace, and true for every sentinel that has 64 bits or is a float's limit.
inline bool looks_odd(std::string_view number) {
  constexpr size_t kShortestHuge = 15;
  if (number.size() < 3) return false;
  if (number.back() > '9' ||
      (number.size() >= kShortestHuge && number.substr(0, kShortestHuge).find('.') == std::string_view::npos)) {
    return true;
  }
  return std::ranges::any_of(number.substr(number.size() - std::min<size_t>(number.size(), 5)),
                             [](char c) { return c > '9'; });
}

class TraceBuilder {
 public:
  // Keeps all arguments, or only those with these keys.
  explicit TraceBuilder(Unit unit, std::optional<std::vector<std::string>> only_arguments = std::nullopt);

  // Of the event that is added next. The builder itself notes odd arguments, and times that a record cannot hold.
  void note_oddity(Oddity::Field field, std::string_view key, std::string_view text);
  void add(const NewEvent& given);
  void name_track(std::string_view pid, std::string_view tid, std::string_view name);
  void name_process(std::string_view pid, std::string_view name);
  void label_process(std::string_view pid, std::string_view labels);
  // For a format that lets the events of one track come in any order.
  void allow_any_order() { unsorted_ = true; }

  [[nodiscard]] size_t size() const { return added_; }
  // Adds a warning to `faults` where there were more odd numbers than are kept.
  Trace finish(std::string path, Time tick, Findings& faults);

 private:
  // Small numbers stand for themselves; any other id is numbered from the middle of the range.
  static constexpr std::uint32_t kFirstNumbered = 1U << 31;

  void note_unheld(Oddity::Field field, std::string_view key, Time time);
  void note_odd_arguments(const FlatValue& arguments);
  std::uint32_t label_for(std::string_view name, std::string_view category);
  std::uint32_t track_for(std::string_view pid, std::string_view tid);
  std::uint32_t number_for(const FlatValue* id);
  std::uint32_t number_for_own_id(const NewEvent& event);

  Trace trace_;
  bool unsorted_ = false;
  size_t added_ = 0;
  bool has_halves_ = false;
  bool has_hexadecimal_ids_ = false;
  std::uint32_t last_track_ = 0;
  std::array<std::uint32_t, 512> recent_labels_{};
  std::unordered_map<Hash, std::uint32_t> labels_;
  std::unordered_map<Hash, std::uint32_t> tracks_;
  std::unordered_map<Hash, std::uint32_t> ids_;
  std::deque<SmallString> id_texts_;  // in the order of their numbers
  std::deque<IdentifiedEvent> async_halves_;
  std::deque<IdentifiedEvent> flow_parts_;
  std::vector<FlowingSpan> flowing_spans_;
  struct Process {
    std::string name;
    std::string labels;
  };
  std::map<std::string, Process, std::less<>> processes_;
  std::unordered_map<Hash, size_t> oddities_by_sort_;
  size_t oddities_left_out_ = 0;
};

}  // namespace tracegold
