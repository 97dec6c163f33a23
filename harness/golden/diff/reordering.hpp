// Rows or records that are all there, but in another order. That has one cause, and so is one finding.
#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "golden/diff/differences.hpp"
#include "golden/diff/pairing.hpp"

namespace tracegold {

// How a message speaks of a list.
struct ListWording {
  std::string_view noun;  // "row"
  std::function<Difference(const Pair&)> describe_move;
};

// As pair_in_order. But where named items only changed places and the listing is grouped, it adds one difference for
// all the moves, and no pair that it returns is marked as moved.
std::vector<Pair> pair_without_key(const Fingerprints& expected, const Fingerprints& actual, Matched matched,
                                   Listing listing, const ListWording& wording, Differences& differences);

}  // namespace tracegold
