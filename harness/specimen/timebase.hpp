// Where the specimen's times come from, and the ways of getting that wrong which a quiet machine hides.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "specimen/fault.hpp"

namespace specimen {

enum class Source : std::uint8_t {
  system,
  monotonic,
  boot,
  anchored,       // monotonic, and turned into dates by one reading of the system clock at the start
  anchored_last,  // the same with a reading at the end
};

struct Span {
  std::string name;
  std::int64_t start_ns = 0;
  std::int64_t duration_ns = 0;
  int step = 0;
  bool is_operation = false;  // as opposed to a step or the session
  int thread = 1;
};

class Timebase {
 public:
  Timebase(Source source, Fault fault);

  // As the call site that records this span reads it.
  [[nodiscard]] std::int64_t now_ns(const std::string& span) const;

  // Turns readings into the times that are written. Call it when the session has ended.
  void convert(std::vector<Span>& spans) const;

 private:
  struct Pair {
    std::int64_t monotonic_ns = 0;
    std::int64_t other_ns = 0;
  };
  [[nodiscard]] Pair read_pair() const;
  [[nodiscard]] bool calibrates() const;

  Source source_;
  Fault fault_;
  Pair first_;
};

}  // namespace specimen
