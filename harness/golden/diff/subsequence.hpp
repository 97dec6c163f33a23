// Where two sequences of fingerprints differ, in near-linear time however long or different they are.
#pragma once

#include <span>
#include <vector>

#include "model/tree/hash.hpp"

namespace tracegold {

// Half-open ranges, one of which may be empty. Everything between gaps is equal, item for item.
struct Gap {
  size_t a_begin = 0;
  size_t a_end = 0;
  size_t b_begin = 0;
  size_t b_end = 0;
};

// The fewest edits for short sequences and for changes that lie apart. After many gaps, the rest is one.
std::vector<Gap> find_gaps(std::span<const Hash> a, std::span<const Hash> b);

}  // namespace tracegold
