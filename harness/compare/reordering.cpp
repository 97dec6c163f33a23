#include "compare/reordering.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "text/quoting.hpp"

namespace tracegold {
namespace {

// The order of a ranking is part of its meaning, so the advice is on a condition that only the reader can judge.
std::string advice_on_key(const std::string& key) {
  return fmt::format(R"(If their order means nothing, give the output "key": {} in its case, or diff --key {}.)",
                     to_json(make_string(key)), shell_word(key));
}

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
  joined.message = message_of(
      moves, fmt::format("{} of {} moved, and none is new or gone.", moves.count(), counted(items, wording.noun)),
      advice_on_key(wording.key));
  return joined;
}

}  // namespace

std::vector<Pair> pair_without_key(const Fingerprints& expected, const Fingerprints& actual, Matched matched,
                                   Listing listing, const ListWording& wording, Differences& differences) {
  auto pairs =
      listing == Listing::first || wording.key.empty() ? std::nullopt : pair_reordered(expected, actual, matched);
  if (!pairs) return pair_in_order(expected, actual, matched);
  if (listing == Listing::grouped && std::ranges::any_of(*pairs, &Pair::moved)) {
    differences.add(one_for_all_moves(*pairs, actual.content.size(), wording));
    if (matched == Matched::leave_out) std::erase_if(*pairs, [](const Pair& pair) { return pair.moved; });
    for (Pair& pair : *pairs) pair.moved = false;
  }
  return std::move(*pairs);
}

}  // namespace tracegold
