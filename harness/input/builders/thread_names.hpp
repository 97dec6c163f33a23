// The thread that a profiler means where a format has no field for one, and it writes a frame or a title instead.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace tracegold {

// Its name, or else its id: "main" of "thread (0x7F): main", of "[main tid=7]" and of `Thread 7 "main"`, and "7" of
// "T0:7". Nothing for other text.
std::optional<std::string> thread_named_by(std::string_view text);

}  // namespace tracegold
