// The events that are on another clock, counted by track and name, so that a few on one thread are seen beside many.
#pragma once

#include <map>
#include <string>
#include <string_view>

#include "model/trace/trace.hpp"

namespace tracegold {

class StrayGroups {
 public:
  explicit StrayGroups(const Trace& trace) : trace_(trace) {}

  // `offset` is negative for an event that is early.
  void add(const Event& event, Time offset);

  // Lines such as `70 x "fetch"  on dataloader  56.9 years early`, each after a line break.
  [[nodiscard]] std::string spell_lines() const;

  [[nodiscard]] std::set<std::string> names() const;

  // Strays that are off by about as much, and so probably for one reason, with the name and start of one.
  struct Alike {
    size_t count = 0;
    std::string_view name;
    Time start;
  };
  [[nodiscard]] Alike most_alike() const;

  struct Tally {
    size_t count = 0;
    Time least;
    Time most;
  };

 private:
  const Trace& trace_;
  std::map<std::uint32_t, std::map<std::string_view, Tally>> by_track_;
  std::map<int, Alike> by_size_;  // of the offset
};

}  // namespace tracegold
