#include "golden/diff/subsequence.hpp"

#include <algorithm>
#include <bit>
#include <dtl/dtl.hpp>

#include "base/findings/interruption.hpp"

namespace tracegold {
namespace {

using Hashes = std::span<const Hash>;
using Matches = std::vector<std::pair<size_t, size_t>>;

// dtl takes quadratic time on unlike sequences, so it is never given more than this.
constexpr size_t kLongestExact = 1500;
constexpr size_t kFirstWindow = 256;
// So many equal items in a row show that the sequences are in step again.
constexpr size_t kConvincingRun = 24;
// Two shuffles of that many items keep about 70 in order. So few matches are chance.
constexpr size_t kChanceMatches = kLongestExact / 8;
// The search gives up after so many gaps, which is as many differences as a report counts.
constexpr size_t kMostGaps = 20'000;
// It gives up sooner on gaps that lie beyond the first window, since each may cost a pass over both sequences.
constexpr size_t kMostCostlyGaps = 200;

// The first items that the other side has too; no others can match.
std::vector<size_t> shared_items(Hashes items, Hashes other) {
  // Nearly all of two unlike sequences is ruled out by one bit each, far more quickly than by a search.
  constexpr size_t kBitsPerItem = 32;
  const auto sift = [](Hashes sifted, Hashes by) {
    std::vector<bool> present(std::bit_ceil(by.size() * kBitsPerItem));
    const size_t mask = present.size() - 1;
    for (const Hash item : by) present[item & mask] = true;
    std::vector<Hash> left;
    std::ranges::copy_if(sifted, std::back_inserter(left), [&](Hash item) { return present[item & mask]; });
    return left;
  };
  std::vector<Hash> sorted = sift(other, sift(items, other));
  std::ranges::sort(sorted);
  std::vector<size_t> shared;
  for (size_t i = 0; i < items.size() && shared.size() < kLongestExact; ++i) {
    if (std::ranges::binary_search(sorted, items[i])) shared.push_back(i);
  }
  return shared;
}

std::vector<Hash> items_at(Hashes items, const std::vector<size_t>& indices) {
  std::vector<Hash> picked;
  picked.reserve(indices.size());
  for (const size_t index : indices) picked.push_back(items[index]);
  return picked;
}

void keep_items_among(std::vector<size_t>& indices, Hashes items, std::vector<Hash> others) {
  std::ranges::sort(others);
  std::erase_if(indices, [&](size_t index) { return !std::ranges::binary_search(others, items[index]); });
}

Matches longest_common(Hashes a, Hashes b, bool& whole) {
  std::vector<size_t> in_a = shared_items(a, b);
  if (in_a.empty()) return {};
  std::vector<size_t> in_b = shared_items(b, a);
  whole = whole && in_a.size() < kLongestExact && in_b.size() < kLongestExact;
  // Where a side was cut short, the partners of most items may lie beyond the cut.
  keep_items_among(in_a, a, items_at(b, in_b));
  keep_items_among(in_b, b, items_at(a, in_a));
  if (in_a.empty()) return {};
  dtl::Diff<Hash> diff(items_at(a, in_a), items_at(b, in_b));
  diff.compose();
  Matches matches;
  size_t i = 0;
  size_t j = 0;
  for (const auto& edit : diff.getSes().getSequence()) {
    if (edit.second.type == dtl::SES_COMMON) matches.emplace_back(in_a[i], in_b[j]);
    if (edit.second.type != dtl::SES_ADD) ++i;
    if (edit.second.type != dtl::SES_DELETE) ++j;
  }
  return matches;
}

struct Search {
  Matches matches;
  bool is_costly = false;    // it took more than the first window
  bool is_shuffled = false;  // the sequences share many items but no order
};

// The matches up to the point where the sequences are in step again. A window that ends before the sequences do
// pairs its last items by chance, so only matches up to a convincing run are kept.
Search next_matches(Hashes a, Hashes b) {
  for (size_t window = kFirstWindow;; window *= 8) {
    stop_if_interrupted();
    const bool last_window = window >= std::max(a.size(), b.size());
    bool whole = last_window;
    Matches matches = longest_common(a.first(std::min(window, a.size())), b.first(std::min(window, b.size())), whole);
    for (size_t i = kConvincingRun; !whole && i < matches.size(); ++i) {
      const auto& start = matches[i - kConvincingRun];
      if (matches[i] != std::pair(start.first + kConvincingRun, start.second + kConvincingRun)) continue;
      matches.resize(i);
      return {std::move(matches), window > kFirstWindow};
    }
    // Changes that are too dense for a run still leave half of a window matched.
    if (last_window || matches.size() > std::min(window, kLongestExact) / 2) {
      const bool is_shuffled = last_window && !whole && matches.size() < kChanceMatches;
      if (!whole) matches.resize((matches.size() + 1) / 2);
      return {std::move(matches), window > kFirstWindow, is_shuffled};
    }
  }
}

}  // namespace

std::vector<Gap> find_gaps(Hashes a, Hashes b) {
  size_t i = 0;
  size_t j = 0;
  const auto pass_equal = [&] {
    for (; i < a.size() && j < b.size() && a[i] == b[j]; ++i) ++j;
  };
  pass_equal();
  while (a.size() > i && b.size() > j && a.back() == b.back()) {
    a = a.first(a.size() - 1);
    b = b.first(b.size() - 1);
  }
  std::vector<Gap> gaps;
  size_t costly_gaps = 0;
  while (i < a.size() && j < b.size() && gaps.size() < kMostGaps && costly_gaps < kMostCostlyGaps) {
    const size_t a_start = i;
    const size_t b_start = j;
    const size_t gaps_before = gaps.size();
    const Search search = next_matches(a.subspan(i), b.subspan(j));
    for (const auto& [in_a, in_b] : search.matches) {
      if (a_start + in_a > i || b_start + in_b > j) gaps.push_back({i, a_start + in_a, j, b_start + in_b});
      i = a_start + in_a + 1;
      j = b_start + in_b + 1;
    }
    pass_equal();
    // Each search of shuffled sequences reads them to their ends, and gains only a few items.
    if (search.matches.empty() || search.is_shuffled) break;
    if (search.is_costly) costly_gaps += gaps.size() - gaps_before;
  }
  if (i < a.size() || j < b.size()) gaps.push_back({i, a.size(), j, b.size()});
  return gaps;
}

}  // namespace tracegold
