#include "golden/diff/subsequence.hpp"

#include <algorithm>
#include <random>

#include "testing/catch.hpp"

namespace tracegold::testing {
namespace {

using Hashes = std::vector<Hash>;

Hashes random_items(std::mt19937& random, size_t length, size_t kinds) {
  Hashes items(length);
  for (Hash& item : items) item = combine(0, random() % kinds);
  return items;
}

// The textbook table, a row at a time.
size_t naive_common_length(const Hashes& a, const Hashes& b) {
  std::vector<size_t> row(b.size() + 1);
  for (const Hash item : a) {
    const std::vector<size_t> above = row;
    for (size_t j = 0; j < b.size(); ++j) row[j + 1] = item == b[j] ? above[j] + 1 : std::max(row[j], above[j + 1]);
  }
  return row.back();
}

// How many items lie outside the gaps, which must be in order and leave only equal items between them.
size_t common_length(const Hashes& a, const Hashes& b) {
  std::vector<Gap> gaps = find_gaps(a, b);
  REQUIRE(std::ranges::all_of(gaps, [](const Gap& gap) {
    return gap.a_begin <= gap.a_end && gap.b_begin <= gap.b_end && (gap.a_begin < gap.a_end || gap.b_begin < gap.b_end);
  }));
  gaps.push_back({a.size(), a.size(), b.size(), b.size()});
  size_t common = 0;
  Gap last;
  for (const Gap& gap : gaps) {
    REQUIRE(
        (last.a_end <= gap.a_begin && gap.a_begin <= a.size() && last.b_end <= gap.b_begin && gap.b_begin <= b.size()));
    REQUIRE(std::equal(a.data() + last.a_end, a.data() + gap.a_begin, b.data() + last.b_end, b.data() + gap.b_begin));
    common += gap.a_begin - last.a_end;
    last = gap;
  }
  return common;
}

TEST_CASE("short sequences get the fewest edits") {
  for (unsigned seed = 0; seed < 600; ++seed) {
    INFO("seed " << seed);
    std::mt19937 random(seed);
    const size_t longest = seed % 50 == 0 ? 250 : 20;
    const size_t kinds = 1 + random() % 12;
    const Hashes a = random_items(random, random() % longest, kinds);
    const Hashes b = random_items(random, random() % longest, kinds);
    REQUIRE(common_length(a, b) == naive_common_length(a, b));
  }
}

TEST_CASE("changes that lie apart in a long sequence cost no more edits than made them") {
  for (unsigned seed = 0; seed < 12; ++seed) {
    INFO("seed " << seed);
    std::mt19937 random(seed);
    const Hashes a = random_items(random, 6000, seed % 2 == 0 ? 50 : 1'000'000);
    Hashes b;
    size_t kept = 0;
    for (size_t i = 0; i < a.size();) {
      for (size_t run = 300 + random() % 600; run > 0 && i < a.size(); --run, ++kept) b.push_back(a[i++]);
      // Some of the changes are longer than the first stretch that is searched.
      const size_t size = 1 + random() % (random() % 4 == 0 ? 400 : 5);
      if (random() % 2 == 0) {
        i += size;
      } else {
        for (size_t added = 0; added < size; ++added) b.push_back(combine(1, random()));
      }
    }
    CHECK(common_length(a, b) >= kept);
    CHECK(common_length(b, a) >= kept);
  }
}

TEST_CASE("long sequences that are unlike never have unequal items matched") {
  for (const unsigned kinds : {2U, 40U, 3000U}) {
    INFO(kinds << " kinds");
    std::mt19937 random(kinds);
    const Hashes a = random_items(random, 1700, kinds);
    const Hashes b = random_items(random, 700, kinds);
    const size_t common = common_length(a, b);
    CHECK(common > 0);
    CHECK(common <= naive_common_length(a, b));
  }
}

TEST_CASE("a long shuffle is searched once, and what is equal before it stays matched") {
  std::mt19937 random(1);
  const Hashes a = random_items(random, 6000, 1'000'000'000);
  Hashes b = a;
  b[10] = 0;
  std::shuffle(b.begin() + 1000, b.end(), random);
  CHECK(common_length(a, b) >= 999);
  CHECK(find_gaps(a, b).size() < 50);
}

}  // namespace
}  // namespace tracegold::testing
