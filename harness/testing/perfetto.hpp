// For tests: the packets of a Perfetto trace, by the numbers in its .proto files. Adding such strings makes a trace.
#pragma once

#include <bit>
#include <cstdint>
#include <string>

#include "testing/protobuf.hpp"

namespace tracegold::testing::pftrace {

using namespace wire;

constexpr int kThread = 2;  // the uuid of the thread in `threads`

inline std::string packet(const std::string& fields, int sequence = 1) {
  return field(1, fields + integer(10, sequence));
}
inline std::string track(int uuid, const std::string& fields) { return packet(field(60, integer(1, uuid) + fields)); }
inline std::string threads() {
  return track(1, field(3, integer(1, 40) + field(6, "app"))) +
         track(kThread, field(4, integer(1, 40) + integer(2, 41) + field(5, "main"))) +
         track(3, field(4, integer(1, 40) + integer(2, 42) + field(5, "worker")));
}

// `outer` has further fields of the packet.
inline std::string event(std::int64_t time, const std::string& fields, const std::string& outer = "") {
  return packet(integer(8, time) + field(11, fields) + outer);
}
inline std::string begin(std::int64_t time, const std::string& name, const std::string& more = "", int on = kThread) {
  return event(time, integer(9, 1) + integer(11, on) + field(23, name) + more);
}
inline std::string end(std::int64_t time, int on = kThread) { return event(time, integer(9, 2) + integer(11, on)); }
inline std::string fixed(std::uint32_t number, std::uint64_t bits) { return real(number, std::bit_cast<double>(bits)); }

inline std::string reading(int clock, std::int64_t count, const std::string& more = "") {
  return field(1, integer(1, clock) + integer(2, count) + more);
}
inline std::string interned(std::uint32_t table, int id, const std::string& text) {
  return field(table, integer(1, id) + field(2, text));
}

// As the SDK writes: interned names, defaults, an incremental clock of microseconds and an incremental thread time.
inline std::string sdk_trace() {
  const std::string defaults = field(59, integer(58, 64) + field(11, integer(11, kThread) + integer(31, 9)));
  const std::string clocks = field(6, reading(3, 5'000'400) + reading(64, 5000, integer(3, 1) + integer(4, 1000)));
  const std::string names =
      field(12, interned(1, 1, "app") + interned(2, 1, "nap") + interned(3, 1, "step") + interned(29, 1, "deep"));
  const std::string arguments =
      field(4, integer(1, 1) + integer(4, 3)) + field(4, field(10, "how") + integer(17, 1)) +
      field(4, field(10, "shape") + field(11, field(10, "dims") + field(12, real(5, 1.5)) + field(12, integer(2, 1)))) +
      field(4, field(10, "old") + field(8, integer(1, 1) + field(2, "k") + field(3, field(8, "v")))) +
      field(4, field(10, "typed") + field(14, integer(1, 7)));
  const std::string needs_state = integer(13, 2);
  return packet(field(6, reading(6, 9'000'000) + reading(3, 2'000'000))) + packet(integer(13, 1) + defaults + clocks) +
         threads() + track(9, integer(5, kThread) + field(8, integer(1, 1) + integer(4, 1000) + integer(5, 1))) +
         track(8, integer(5, 1) + field(2, "heap") + field(8, integer(3, 3))) +
         event(10, integer(9, 1) + integer(3, 1) + integer(10, 1) + arguments + integer(12, 70) + fixed(47, 5),
               names + needs_state) +
         event(5, integer(9, 4) + integer(11, 8) + integer(30, 64), needs_state) +
         event(15, integer(9, 2) + integer(12, 4), needs_state) +
         event(1, integer(9, 3) + integer(11, 3) + field(23, "woken") + fixed(48, 5) + integer(1001, 3), needs_state);
}

}  // namespace tracegold::testing::pftrace
