// Which span lies inside which, on one track.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "model/trace/trace.hpp"

namespace tracegold {

// What a file's order says about spans whose rounded times are equal.
enum class FileOrder : std::uint8_t { unknown, parents_first, children_first };

// For each track, its spans and instants that pass `wanted`, each parent before its children.
// Async spans, flows and metadata are left out.
std::vector<std::vector<EventIndex>> events_by_track(const Trace& trace, FileOrder order,
                                                     const std::function<bool(const Event&)>& wanted);

// Calls `enter` and `leave` for each event of one track, as a walk through its tree would. With `overhang`, a span
// that outlasts another by more than that stands beside it and not inside.
void walk_nested(const Trace& trace, FileOrder order, const std::vector<EventIndex>& track,
                 const std::function<void(EventIndex)>& enter, const std::function<void(EventIndex)>& leave,
                 std::optional<Time> overhang = std::nullopt);

}  // namespace tracegold
