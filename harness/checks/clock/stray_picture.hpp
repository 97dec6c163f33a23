// The picture of a trace with events on another clock. It leaves no event out, so its gaps and counts are true.
#pragma once

#include <map>

#include "base/findings/finding.hpp"
#include "model/trace/trace.hpp"

namespace tracegold {

// Few events are drawn one by one. Many become bands, each from the first to the last of the events of one track that
// are on one clock.
class StrayPicture {
 public:
  explicit StrayPicture(const Trace& trace) : trace_(trace) {}

  // Strays that start within `reach` of each other are taken to be on one clock.
  void add(EventIndex index, bool is_stray, Time reach);
  [[nodiscard]] Timeline finish() const;

 private:
  struct Band {
    EventIndex first = 0;
    Window span;
    size_t events = 0;
    bool is_stray = false;
    bool has_one_name = true;
  };

  const Trace& trace_;
  std::map<std::uint32_t, std::vector<Band>> bands_;  // of each track
  size_t left_out_ = 0;
};

}  // namespace tracegold
