#include "base/numbers/sampling.hpp"

#include <random>

#include "testing/catch.hpp"

namespace tracegold {
namespace {

// A sampler whose samples come in identical pairs, which doubles the variance.
class PairedSampler {
 public:
  PairedSampler(double share, int samples) : pairs_(samples / 2, share) {}
  SampledShare run(std::mt19937& random) {
    return {static_cast<double>(pairs_(random)) / pairs_.t(), 2.0 * pairs_.t()};
  }

 private:
  std::binomial_distribution<int> pairs_;
};

TEST_CASE("a healthy share fails about once in 10,000 runs") {
  constexpr int kRuns = 20'000;
  std::mt19937 random(1);
  int settings = 0;
  int against_truth = 0;
  int against_golden = 0;
  for (const int samples : {100, 300, 3000}) {
    for (const double share : {0.05, 0.25, 0.5, 0.75}) {
      PairedSampler sampler(share, samples);
      SampledShare golden = sampler.run(random);
      for (int run = 0; run < kRuns; ++run) {
        const SampledShare seen = sampler.run(random);
        against_truth += differs(seen, share) ? 1 : 0;
        against_golden += differs(golden, seen) ? 1 : 0;
        golden = seen;
      }
      ++settings;
    }
  }
  const int allowed = settings * kRuns * 15 / 100'000;
  CHECK(against_truth <= allowed);
  CHECK(against_golden <= allowed);
}

TEST_CASE("150 samples show a split of 3:1 that is reversed") {
  constexpr int kRuns = 10'000;
  std::mt19937 random(2);
  PairedSampler healthy(0.75, 150);
  PairedSampler reversed(0.25, 150);
  int against_truth = 0;
  int against_golden = 0;
  for (int run = 0; run < kRuns; ++run) {
    against_truth += differs(reversed.run(random), 0.75) ? 1 : 0;
    const SampledShare golden = healthy.run(random);
    against_golden += differs(golden, reversed.run(random)) ? 1 : 0;
  }
  CHECK(against_truth > kRuns * 999 / 1000);
  CHECK(against_golden > kRuns * 97 / 100);
}

TEST_CASE("the noisiest runs that py-spy gave are within chance") {
  CHECK_FALSE(differs({98.0 / 163, 163}, 0.75));
  CHECK_FALSE(differs(SampledShare{114.0 / 150, 150}, SampledShare{98.0 / 163, 163}));
}

}  // namespace
}  // namespace tracegold
