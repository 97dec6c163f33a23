// The notes of a call graph that rules read.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>

#include "model/stacks/call_graph.hpp"

namespace tracegold {

// The pattern of the frames that viewers are to leave out, giving their weight to their callers.
constexpr std::string_view kDroppedFrames = "dropped frames";

// The file says that it is the difference of two profiles.
constexpr std::string_view kDifference = "difference";

inline const std::string* find_note(const CallGraph& graph, std::string_view key) {
  const auto note = std::ranges::find_if(graph.notes, [&](const auto& entry) { return entry.first == key; });
  return note != graph.notes.end() ? &note->second : nullptr;
}

// Weight that the file says there was, but gives to no function.
inline void note_unlisted_weight(CallGraph& graph, size_t measure, Weight weight) {
  graph.notes.emplace_back("unlisted " + graph.measures[measure].name, to_string(weight));
}

inline Weight unlisted_weight(const CallGraph& graph, size_t measure) {
  const std::string* weight = find_note(graph, "unlisted " + graph.measures[measure].name);
  return weight != nullptr ? parse_weight(*weight).value() : Weight{};
}

}  // namespace tracegold
