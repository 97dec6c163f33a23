// Exact comparison of JSON. Key order does not count. The values are already masked.
#pragma once

#include <functional>

#include "golden/diff/differences.hpp"
#include "golden/diff/pairing.hpp"

namespace tracegold {

// A list that need not be in memory: the events of a large trace are read again only where they differ.
struct ItemList {
  Fingerprints prints;
  std::function<const Value&(size_t)> at;  // valid until the next call
  std::uint32_t line = 0;
};

// Appends an item's fingerprints. `path` leads to the item.
void add_fingerprints(Fingerprints& prints, const Value& item, Path& path, const Leeway& leeway, const KeyRule* key);

void compare_values(const Value& expected, const Value& actual, const Leeway& leeway, Differences& differences);
void compare_lists(const ItemList& expected, const ItemList& actual, Path path, const Leeway& leeway,
                   Differences& differences);

}  // namespace tracegold
