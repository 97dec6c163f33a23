#include "base/numbers/hard_values.hpp"

#include <fmt/format.h>

#include <bit>
#include <cmath>
#include <limits>
#include <random>

namespace tracegold {

// Both lists use the engine's raw output: the standard fixes that, but not what distributions make of it.

std::vector<std::string> hard_doubles(std::uint64_t seed) {
  using Limits = std::numeric_limits<double>;
  // The largest is 1e300 rather than DBL_MAX, whose 309 digits in fixed notation many JSON readers refuse.
  std::vector<double> values{1.0 / 3,
                             0.1 + 0.2,
                             10.55500025,
                             1.0 / 300,
                             1e-7 / 3,
                             4e-18,
                             1e-300,
                             Limits::min(),
                             Limits::denorm_min(),
                             Limits::epsilon(),
                             0,
                             1,
                             0.1,
                             1e23,
                             1e300,
                             16777217,
                             9007199254740994.0,
                             1712195495505582.25};
  for (const double edge : {0.125, 0.5, 2.5, 1.005, 2.675, 31.645, 0.0000005, 0.0625, 1.0, 4294967296.0}) {
    values.insert(values.end(), {std::nextafter(edge, 0.0), edge, std::nextafter(edge, Limits::max())});
  }
  std::mt19937_64 random(seed);
  constexpr int kFractionBits = 52;
  constexpr std::uint64_t kExponentOfOne = 1023;
  for (const std::uint64_t reach : {8U, 64U, 990U}) {
    for (int i = 0; i < 50; ++i) {
      const std::uint64_t exponent = kExponentOfOne - reach + random() % (2 * reach);
      values.push_back(std::bit_cast<double>(exponent << kFractionBits | random() >> (64 - kFractionBits)));
    }
  }
  std::vector<std::string> texts;
  texts.reserve(values.size());
  for (const double value : values) texts.push_back(fmt::format("{}", value));
  return texts;
}

std::vector<std::string> hard_integers(std::uint64_t seed) {
  std::vector<std::string> texts{"0", "1", std::to_string(std::numeric_limits<std::int64_t>::max())};
  for (const int bits : {24, 31, 32, 53, 62}) {
    for (const int step : {-1, 0, 1}) texts.push_back(std::to_string((std::int64_t{1} << bits) + step));
  }
  std::mt19937_64 random(seed);
  for (int i = 0; i < 30; ++i) texts.push_back(std::to_string(random() >> (1 + i % 10) | 1));
  return texts;
}

}  // namespace tracegold
