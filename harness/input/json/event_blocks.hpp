// The fast way through the middle of a large event array: blocks of whole events, parsed in place on all cores.
//
// Where one event ends is guessed from the bytes alone, and a block that parses proves the guess right. Anything
// unusual (a wrong guess, the end of the array, a fault, a limit) makes this reader hand the block back, so that
// the sequential reader in json.cpp remains the only one that judges JSON.
#pragma once

#include "input/json/json_stream.hpp"
#include "model/tree/flat_value.hpp"

namespace tracegold {

// The stream stands just after an event, on entry and on return. The sink is called on this thread, in file order.
// Returns the offset from which another try is worthwhile.
std::uint64_t read_event_blocks(JsonStream& stream, const Limits& limits, size_t block_bytes, const EventSink& sink);

}  // namespace tracegold
