// How many samples a list of stacks with weights stands for, where an entry may be one sample or the sum of many.
#pragma once

#include <cstdint>

#include "model/stacks/call_graph.hpp"

namespace tracegold {

class ListedSamples {
 public:
  void add(Weight weight);
  [[nodiscard]] Weight first() const { return first_; }

  // The nodes and parts of `graph` have counted each entry as a sample. This says whether that holds.
  void describe(CallGraph& graph, size_t measure) const;

 private:
  std::uint64_t entries_ = 0;
  Weight first_;
  Weight sum_;
  Weight smallest_;
  Weight divisor_;  // the greatest that they have in common
  bool are_alike_ = true;
};

}  // namespace tracegold
