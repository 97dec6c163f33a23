#include "golden/diff/pairing.hpp"

#include <algorithm>
#include <span>
#include <unordered_map>

#include "base/findings/interruption.hpp"
#include "golden/diff/subsequence.hpp"

namespace tracegold {
namespace {

Pair make_pair_of(size_t expected, size_t actual) {
  return {static_cast<std::uint32_t>(expected), static_cast<std::uint32_t>(actual)};
}

bool is_lone(const Pair& pair) { return (pair.expected == Pair::kNone) != (pair.actual == Pair::kNone); }

void add_lone_items(std::vector<Pair>& pairs, const Gap& gap) {
  for (size_t i = gap.a_begin; i < gap.a_end; ++i) pairs.push_back(make_pair_of(i, Pair::kNone));
  for (size_t j = gap.b_begin; j < gap.b_end; ++j) pairs.push_back(make_pair_of(Pair::kNone, j));
}

// A fingerprint of the items, whatever their order.
Hash sum_of(const std::vector<Hash>& items) {
  Hash sum = 0;
  for (const Hash item : items) sum += combine(1, item);
  return sum;
}

// Walks two ranges: `on_equal` for each pair of positions between gaps, `on_gap` for each gap.
template <class OnEqual, class OnGap>
void walk_gaps(const std::vector<Hash>& a, const std::vector<Hash>& b, Gap range, const OnEqual& on_equal,
               const OnGap& on_gap) {
  size_t i = range.a_begin;
  size_t j = range.b_begin;
  const auto a_part = std::span(a).subspan(i, range.a_end - i);
  const auto b_part = std::span(b).subspan(j, range.b_end - j);
  for (const Gap& gap : find_gaps(a_part, b_part)) {
    const Gap whole{range.a_begin + gap.a_begin, range.a_begin + gap.a_end, range.b_begin + gap.b_begin,
                    range.b_begin + gap.b_end};
    while (i < whole.a_begin) on_equal(i++, j++);
    on_gap(whole);
    i = whole.a_end;
    j = whole.b_end;
  }
  while (i < range.a_end) on_equal(i++, j++);
}

// Joins lone items that have the same hash. The joined pair takes the place of the expected item.
void join_lone(std::vector<Pair>& pairs, const std::vector<Hash>& expected, const std::vector<Hash>& actual, bool moved,
               const std::function<bool(Hash)>& eligible) {
  std::unordered_map<Hash, std::vector<size_t>> waiting;
  for (size_t i = pairs.size(); i-- > 0;) {
    if (is_lone(pairs[i]) && pairs[i].expected == Pair::kNone) waiting[actual[pairs[i].actual]].push_back(i);
  }
  for (Pair& pair : pairs) {
    if (!is_lone(pair) || pair.expected == Pair::kNone) continue;
    const auto found = waiting.find(expected[pair.expected]);
    if (found == waiting.end() || found->second.empty() || !eligible(found->first)) continue;
    std::swap(pair.actual, pairs[found->second.back()].actual);
    pair.moved = moved;
    found->second.pop_back();
  }
}

// An item that is gone where another is new has changed. `gaps` are ranges of `pairs` that hold only lone items.
void join_by_position(std::vector<Pair>& pairs, const std::vector<std::pair<size_t, size_t>>& gaps) {
  for (const auto& [begin, end] : gaps) {
    std::vector<Pair*> gone;
    std::vector<Pair*> added;
    for (size_t i = begin; i < end; ++i) {
      if (is_lone(pairs[i])) (pairs[i].actual == Pair::kNone ? gone : added).push_back(&pairs[i]);
    }
    for (size_t i = 0; gone.size() == added.size() && i < gone.size(); ++i)
      std::swap(gone[i]->actual, added[i]->actual);
  }
}

void drop_emptied(std::vector<Pair>& pairs) {
  std::erase_if(pairs, [](const Pair& pair) { return pair.expected == Pair::kNone && pair.actual == Pair::kNone; });
}

// The fewest moves that explain an order leave one of two swapped items unmoved, and may move an item to where it was.
// A reader goes by positions: an item has also moved if it swapped with a moved one, or passed one that kept its place.
void mark_moves_by_position(std::vector<Pair>& pairs) {
  std::vector<std::uint32_t> kept_places;  // ascending, as the pairs are
  std::unordered_map<std::uint32_t, std::uint32_t> moved_to;
  for (const Pair& pair : pairs) {
    if (pair.moved) moved_to.emplace(pair.expected, pair.actual);
    if (pair.moved && pair.expected == pair.actual) kept_places.push_back(pair.expected);
  }
  for (Pair& pair : pairs) {
    const auto other = moved_to.find(pair.actual);
    const bool swapped = other != moved_to.end() && other->second == pair.expected;
    const bool passed =
        std::ranges::lower_bound(kept_places, pair.expected) != std::ranges::lower_bound(kept_places, pair.actual);
    pair.moved = pair.expected != pair.actual && (pair.moved || swapped || passed);
  }
}

}  // namespace

std::vector<Pair> pair_in_order(const Fingerprints& expected, const Fingerprints& actual, Matched matched) {
  std::vector<Pair> pairs;
  std::vector<std::pair<size_t, size_t>> gaps;
  size_t lone = 0;
  const auto add_pair = [&](size_t i, size_t j) { pairs.push_back(make_pair_of(i, j)); };
  const auto add_lone = [&](const Gap& gap) {
    const size_t begin = pairs.size();
    add_lone_items(pairs, gap);
    gaps.emplace_back(begin, pairs.size());
    lone += pairs.size() - begin;
  };
  walk_gaps(
      expected.content, actual.content, {0, expected.content.size(), 0, actual.content.size()},
      [&](size_t i, size_t j) {
        if (matched == Matched::include) add_pair(i, j);
      },
      [&](const Gap& gap) { walk_gaps(expected.identity, actual.identity, gap, add_pair, add_lone); });

  // Among so many lone items, finding the moved ones would not make the report any clearer.
  constexpr size_t kMostLoneForMoves = 1000;
  if (lone <= kMostLoneForMoves) {
    join_lone(pairs, expected.content, actual.content, true, [](Hash) { return true; });
    join_lone(pairs, expected.identity, actual.identity, true, [&](Hash name) {
      return name != 0 && std::ranges::count(expected.identity, name) == 1 &&
             std::ranges::count(actual.identity, name) == 1;
    });
  }
  join_by_position(pairs, gaps);
  drop_emptied(pairs);
  return pairs;
}

std::optional<std::vector<Pair>> pair_reordered(const Fingerprints& expected, const Fingerprints& actual,
                                                Matched matched) {
  if (expected.content == actual.content || sum_of(expected.content) != sum_of(actual.content)) return std::nullopt;
  std::vector<Pair> pairs;
  walk_gaps(
      expected.content, actual.content, {0, expected.content.size(), 0, actual.content.size()},
      [&](size_t i, size_t j) { pairs.push_back(make_pair_of(i, j)); },
      [&](const Gap& gap) { add_lone_items(pairs, gap); });
  join_lone(pairs, expected.content, actual.content, true, [](Hash) { return true; });
  drop_emptied(pairs);
  mark_moves_by_position(pairs);
  if (matched == Matched::leave_out) std::erase_if(pairs, [](const Pair& pair) { return !pair.moved; });
  return pairs;
}

std::vector<Pair> pair_by_key(const Fingerprints& expected, const Fingerprints& actual, Matched matched) {
  std::vector<Pair> pairs;
  add_lone_items(pairs, {0, expected.content.size(), 0, actual.content.size()});
  const auto always = [](Hash) { return true; };
  join_lone(pairs, expected.content, actual.content, false, always);
  if (matched == Matched::leave_out) std::erase_if(pairs, [](const Pair& pair) { return !is_lone(pair); });
  join_lone(pairs, expected.identity, actual.identity, false, always);
  drop_emptied(pairs);
  return pairs;
}

bool equal_in_place(const Fingerprints& expected, const Fingerprints& actual, Matched matched,
                    const std::function<bool(size_t)>& equal_at) {
  if (expected.content.size() != actual.content.size()) return false;
  for (size_t i = 0; i < expected.content.size(); ++i) {
    stop_if_interrupted();
    if ((matched == Matched::include || expected.content[i] != actual.content[i]) && !equal_at(i)) return false;
  }
  return true;
}

}  // namespace tracegold
