// Decides which expected item goes with which actual one, so that one inserted item is one difference.
// Elements, events, rows, lines and the children in a shape are all paired here.
#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <vector>

#include "model/tree/hash.hpp"

namespace tracegold {

struct Fingerprints {
  std::vector<Hash> content;   // equal for items that need no closer look
  std::vector<Hash> identity;  // equal for items with one name or key; zero where there is none
};

struct Pair {
  static constexpr std::uint32_t kNone = std::numeric_limits<std::uint32_t>::max();
  std::uint32_t expected = kNone;
  std::uint32_t actual = kNone;
  bool moved = false;
};

enum class Matched : std::uint8_t { leave_out, include };  // pairs that are in place and have equal content

// In order: by content, then by name, then by position.
std::vector<Pair> pair_in_order(const Fingerprints& expected, const Fingerprints& actual, Matched matched);

// For lists of the same items in another order, however long: each item is in place or has moved. Nothing for others.
std::optional<std::vector<Pair>> pair_reordered(const Fingerprints& expected, const Fingerprints& actual,
                                                Matched matched);

// By identity, whatever the order.
std::vector<Pair> pair_by_key(const Fingerprints& expected, const Fingerprints& actual, Matched matched);

// Fingerprints can differ for items that are equal, as for two spellings of a number, and could then pair items
// crosswise. So lists of one length are first tried position by position, which stops at the first real difference.
bool equal_in_place(const Fingerprints& expected, const Fingerprints& actual, Matched matched,
                    const std::function<bool(size_t)>& equal_at);

}  // namespace tracegold
