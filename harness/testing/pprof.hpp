// For tests: a small pprof profile, in parts that can be left out or replaced, and a callgrind file.
#pragma once

#include <protozero/varint.hpp>

#include <initializer_list>

#include "testing/protobuf.hpp"

namespace tracegold::testing {

inline std::string packed(std::uint32_t number, std::initializer_list<std::int64_t> values) {
  std::string bytes;
  for (const std::int64_t value : values) protozero::add_varint_to_buffer(&bytes, static_cast<std::uint64_t>(value));
  return wire::field(number, bytes);
}

// The locations are 1 main, 2 heavy, and 3 light with leaf inlined into it. The innermost comes first.
inline std::string pprof_sample(std::initializer_list<std::int64_t> locations,
                                std::initializer_list<std::int64_t> values, const std::string& more = "") {
  return wire::field(2, packed(1, locations) + packed(2, values) + more);
}

inline std::string pprof_samples() {
  return pprof_sample({2, 1}, {3, 30'000'000}) + pprof_sample({3, 1}, {1, 10'000'000});
}

// Of samples and CPU time, every 10 ms.
inline std::string pprof_of(const std::string& samples = pprof_samples()) {
  using wire::field;
  using wire::integer;
  const auto pair = [](std::uint32_t number, int first, int second) {
    return field(number, integer(1, first) + integer(2, second));
  };
  std::string bytes = pair(1, 1, 2) + pair(1, 3, 4) + pair(11, 3, 4) + integer(12, 10'000'000) + samples +
                      field(4, integer(1, 1) + pair(4, 1, 10)) + field(4, integer(1, 2) + pair(4, 2, 20)) +
                      field(4, integer(1, 3) + pair(4, 4, 40) + pair(4, 3, 30));
  for (int id = 1; id <= 4; ++id) bytes += pair(5, id, 4 + id);
  for (const char* text : {"", "samples", "count", "cpu", "nanoseconds", "main", "heavy", "light", "leaf"})
    bytes += field(6, text);
  return bytes;
}

// Of pprof_of().
constexpr const char* kPprofTop = R"(Type: cpu
Duration: 50ms, Total samples = 40ms (80.00%)
Showing nodes accounting for 40ms, 100% of 40ms total
      flat  flat%   sum%        cum   cum%
      30ms 75.00% 75.00%       30ms 75.00%  heavy
      10ms 25.00%   100%       10ms 25.00%  leaf (inline)
         0     0%   100%       10ms 25.00%  light
         0     0%   100%       40ms   100%  main
)";

constexpr const char* kCallgrind = R"(# callgrind format
creator: callgrind-3.19.0
positions: instr line
events: Ir Dr
summary: 75 9
ob=(1) demo
fl=(1) demo.c
fn=(1) main
0x10 3 15 2
cfn=(2) fib
calls=1 0x40 9
+4 * 60 7
jump=1 +8 +1
* *
fn=(2)
0x40 9 20 7
fi=(2) inline.h
cfi=(1)
cfn=(3) fib'2
calls=2 * *
+2 -3 40
fn=(3)
-2 +3 40
totals: 75 9
)";

}  // namespace tracegold::testing
