// The arguments of a trace's events as a shape sees them, so that each distinct set is spelled out once.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "golden/shape/shaping.hpp"

namespace tracegold {

// Numbers the sets of arguments that differ in more than what varies. Zero stands for none.
class StableArguments {
 public:
  explicit StableArguments(Shaper& shaper);

  [[nodiscard]] std::uint32_t of(EventIndex event) const { return of_event_[event]; }
  // Of the first event that has them.
  [[nodiscard]] Value value(std::uint32_t number) const {
    return store_.value_of({sets_[number].first, sets_[number].second});
  }

 private:
  const ArgumentStore& store_;
  std::vector<std::uint32_t> of_event_;
  std::vector<std::pair<std::uint32_t, std::vector<ArgumentStore::Code>>> sets_{1};
};

}  // namespace tracegold
