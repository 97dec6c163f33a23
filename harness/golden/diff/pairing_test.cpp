#include "golden/diff/pairing.hpp"

#include <algorithm>
#include <functional>
#include <numeric>
#include <random>
#include <set>

#include "testing/catch.hpp"

namespace tracegold::testing {
namespace {

constexpr std::uint32_t kNone = Pair::kNone;
constexpr unsigned kSeeds = 400;

using Couples = std::set<std::pair<std::uint32_t, std::uint32_t>>;

// Few names and values, so that they repeat. Name zero is an item without one.
Fingerprints random_items(std::mt19937& random) {
  Fingerprints items;
  for (size_t left = random() % 12; left > 0; --left) {
    items.identity.push_back(random() % 5);
    items.content.push_back(combine(items.identity.back(), random() % 3));
  }
  return items;
}

Couples couples_of(const std::vector<Pair>& pairs) {
  Couples couples;
  for (const Pair& pair : pairs) couples.emplace(pair.expected, pair.actual);
  REQUIRE(couples.size() == pairs.size());
  return couples;
}

bool has_each_once(const std::vector<Pair>& pairs, std::uint32_t Pair::*side, size_t count) {
  std::vector<std::uint32_t> seen;
  for (const Pair& pair : pairs) {
    if (pair.*side != kNone) seen.push_back(pair.*side);
  }
  std::ranges::sort(seen);
  std::vector<std::uint32_t> all(count);
  std::iota(all.begin(), all.end(), 0U);
  return seen == all;
}

bool is_equal(const Pair& pair, const Fingerprints& expected, const Fingerprints& actual) {
  return pair.expected != kNone && pair.actual != kNone &&
         expected.content[pair.expected] == actual.content[pair.actual];
}

// Each expected item takes the first free one with its content, and failing that the first with its name.
Couples naive_by_key(const Fingerprints& expected, const Fingerprints& actual) {
  std::vector<std::uint32_t> partner(expected.content.size(), kNone);
  for (const auto field : {&Fingerprints::content, &Fingerprints::identity}) {
    for (std::uint32_t i = 0; i < partner.size(); ++i) {
      for (std::uint32_t j = 0; j < actual.content.size() && partner[i] == kNone; ++j) {
        if ((expected.*field)[i] == (actual.*field)[j] && std::ranges::count(partner, j) == 0) partner[i] = j;
      }
    }
  }
  Couples couples;
  for (std::uint32_t i = 0; i < partner.size(); ++i) couples.emplace(i, partner[i]);
  for (std::uint32_t j = 0; j < actual.content.size(); ++j) {
    if (std::ranges::count(partner, j) == 0) couples.emplace(kNone, j);
  }
  return couples;
}

// Tries every subsequence of `a`.
size_t naive_common_length(const std::vector<Hash>& a, const std::vector<Hash>& b, size_t i = 0, size_t j = 0) {
  if (i == a.size()) return 0;
  const size_t without = naive_common_length(a, b, i + 1, j);
  while (j < b.size() && b[j] != a[i]) ++j;
  return j == b.size() ? without : std::max(without, 1 + naive_common_length(a, b, i + 1, j + 1));
}

TEST_CASE("pairing by key agrees with a search of all items") {
  for (unsigned seed = 0; seed < kSeeds; ++seed) {
    INFO("seed " << seed);
    std::mt19937 random(seed);
    const Fingerprints expected = random_items(random);
    const Fingerprints actual = random_items(random);
    Couples naive = naive_by_key(expected, actual);
    REQUIRE(couples_of(pair_by_key(expected, actual, Matched::include)) == naive);
    std::erase_if(naive, [&](const auto& couple) { return is_equal({couple.first, couple.second}, expected, actual); });
    REQUIRE(couples_of(pair_by_key(expected, actual, Matched::leave_out)) == naive);
  }
}

TEST_CASE("pairing in order loses no item, and leaves out exactly a longest common subsequence") {
  for (unsigned seed = 0; seed < kSeeds; ++seed) {
    INFO("seed " << seed);
    std::mt19937 random(seed);
    const Fingerprints expected = random_items(random);
    const Fingerprints actual = random_items(random);
    std::vector<Pair> pairs = pair_in_order(expected, actual, Matched::include);
    REQUIRE(has_each_once(pairs, &Pair::expected, expected.content.size()));
    REQUIRE(has_each_once(pairs, &Pair::actual, actual.content.size()));

    std::vector<Pair> in_place = pairs;
    const auto stayed = [&](const Pair& pair) { return !pair.moved && is_equal(pair, expected, actual); };
    std::erase_if(in_place, std::not_fn(stayed));
    REQUIRE(std::ranges::is_sorted(in_place, {}, &Pair::expected));
    REQUIRE(std::ranges::is_sorted(in_place, {}, &Pair::actual));
    REQUIRE(in_place.size() == naive_common_length(expected.content, actual.content));
    std::erase_if(pairs, stayed);
    REQUIRE(couples_of(pair_in_order(expected, actual, Matched::leave_out)) == couples_of(pairs));
  }
}

TEST_CASE("one item that is removed, added, changed or moved is one pair") {
  for (unsigned seed = 0; seed < 40; ++seed) {
    INFO("seed " << seed);
    std::mt19937 random(seed);
    Fingerprints all;
    for (Hash name = 1; name <= 600; ++name) {
      all.identity.push_back(name);
      all.content.push_back(combine(name, 0));
    }
    const auto at = static_cast<std::uint32_t>(random() % 590);
    const auto differences = [](const Fingerprints& a, const Fingerprints& b) {
      return couples_of(pair_in_order(a, b, Matched::leave_out));
    };
    Fingerprints other = all;
    other.content[at] = combine(0, 1);
    CHECK(differences(all, other) == Couples{{at, at}});
    other.identity[at] = 1000;
    CHECK(differences(all, other) == Couples{{at, at}});

    other.content.erase(other.content.begin() + at);
    other.identity.erase(other.identity.begin() + at);
    CHECK(differences(all, other) == Couples{{at, kNone}});
    CHECK(differences(other, all) == Couples{{kNone, at}});

    other.content.push_back(all.content[at]);
    other.identity.push_back(all.identity[at]);
    REQUIRE(differences(all, other) == Couples{{at, 599}});
    CHECK(pair_in_order(all, other, Matched::leave_out)[0].moved);
  }
}

}  // namespace
}  // namespace tracegold::testing
