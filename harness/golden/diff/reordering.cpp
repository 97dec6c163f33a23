#include "golden/diff/reordering.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text/quoting.hpp"

namespace tracegold {
namespace {

Difference one_for_all_moves(const std::vector<Pair>& pairs, size_t items, const ListWording& wording) {
  Instances moves;
  for (const Pair& pair : pairs) {
    if (pair.moved)
      moves.add([&] {
        const Difference move = wording.describe_move(pair);
        return as_example(move.place, move.message);
      });
  }
  Difference joined = wording.describe_move(*std::ranges::find(pairs, true, &Pair::moved));
  word_as_all(joined, moves,
              fmt::format("{} of {} moved, and none is new or gone.", moves.count(), counted(items, wording.noun)));
  return joined;
}

}  // namespace

std::vector<Pair> pair_without_key(const Fingerprints& expected, const Fingerprints& actual, Matched matched,
                                   Listing listing, const ListWording& wording, Differences& differences) {
  const bool named = std::ranges::any_of(actual.identity, [](Hash name) { return name != 0; });
  auto pairs = listing == Listing::first || !named ? std::nullopt : pair_reordered(expected, actual, matched);
  if (!pairs) return pair_in_order(expected, actual, matched);
  if (listing == Listing::grouped && std::ranges::any_of(*pairs, &Pair::moved)) {
    differences.add(one_for_all_moves(*pairs, actual.content.size(), wording));
    if (matched == Matched::leave_out) std::erase_if(*pairs, [](const Pair& pair) { return pair.moved; });
    for (Pair& pair : *pairs) pair.moved = false;
  }
  return std::move(*pairs);
}

}  // namespace tracegold
