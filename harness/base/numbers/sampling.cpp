#include "base/numbers/sampling.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace tracegold {
namespace {

double surprise(double seen, double expected) {
  return seen > 0 ? seen * std::log(seen / std::max(expected, 1e-300)) : 0;
}

double deviance(SampledShare seen, double truth) {
  const double share = std::clamp(seen.share, 0.0, 1.0);
  return 2 * seen.samples * (surprise(share, truth) + surprise(1 - share, 1 - truth));
}

bool is_beyond_chance(double deviance) { return deviance > kOverdispersion * kDeviations * kDeviations; }

}  // namespace

bool differs(SampledShare seen, double truth) { return is_beyond_chance(deviance(seen, truth)); }

bool differs(SampledShare first, SampledShare second) {
  const double samples = first.samples + second.samples;
  if (samples <= 0) return false;
  const double pooled = std::clamp((first.share * first.samples + second.share * second.samples) / samples, 0.0, 1.0);
  return is_beyond_chance(deviance(first, pooled) + deviance(second, pooled));
}

bool count_differs(double seen, double expected) {
  return is_beyond_chance(2 * (surprise(seen, expected) - seen + expected));
}

Interval plausible_shares(double middle, const std::function<bool(double)>& is_off) {
  const auto edge_towards = [&](double far) {
    constexpr int kHalvings = 30;
    if (!is_off(far)) return far;
    double near = middle;
    for (int i = 0; i < kHalvings; ++i) {
      const double between = (near + far) / 2;
      (is_off(between) ? far : near) = between;
    }
    return near;
  };
  return {edge_towards(0), edge_towards(1)};
}

std::uint64_t samples_needed(const std::function<bool(double)>& suffice) {
  std::uint64_t too_few = 0;
  std::uint64_t enough = 1'000'000'000;
  while (enough - too_few > 1) {
    const std::uint64_t between = (too_few + enough) / 2;
    (suffice(static_cast<double>(between)) ? enough : too_few) = between;
  }
  return enough;
}

std::string spell_share(double share) { return fmt::format("{:g}%", std::round(share * 1000) / 10); }

}  // namespace tracegold
