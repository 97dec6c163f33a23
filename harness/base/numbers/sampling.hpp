// How far a share of samples can stray by chance.
// The test is the likelihood ratio's, which also holds near 0 % and 100 %.
#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "base/numbers/interval.hpp"

namespace tracegold {

// Samples are not independent, so this many count as one. With a true split of 3:1 on busy cores py-spy gave 114:36 and
// then 98:65, which is 4.1 deviations of a binomial away.
constexpr double kOverdispersion = 2;
// A healthy share is further off about once in 10,000 runs.
constexpr double kDeviations = 4;
// With fewer, a split of 3:1 that is reversed would often pass.
constexpr double kFewestSamples = 100;
// More do not narrow the default margin, which is then about 4 points: machines differ by that much however long they
// run.
constexpr double kMostSamples = 3200;

struct SampledShare {
  double share = 0;
  double samples = 0;  // of the whole that it is a share of
};

// Whether chance cannot explain the difference: from a true share, between two runs, and from an expected count.
bool differs(SampledShare seen, double truth);
bool differs(SampledShare first, SampledShare second);
bool count_differs(double seen, double expected);

// The shares around `middle` of which `is_off` is false.
Interval plausible_shares(double middle, const std::function<bool(double share)>& is_off);

// The least number for which `suffice` is true, or a billion.
std::uint64_t samples_needed(const std::function<bool(double samples)>& suffice);

// "74.8%", "75%".
std::string spell_share(double share);

}  // namespace tracegold
