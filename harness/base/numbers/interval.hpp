// The range of values that a rounded number may stand for, for checking a table's arithmetic.
// Profilers do that arithmetic in doubles, so the ends are doubles. Comparisons with goldens never come here.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

namespace tracegold {

struct Interval {
  double low = 0;
  double high = 0;
};

// A sum of 100,000 doubles can drift by about this share of its size.
constexpr double kDoubleNoise = 1e-11;

constexpr Interval exactly(double value) { return {value, value}; }
constexpr double middle(Interval range) { return range.low / 2 + range.high / 2; }
constexpr Interval operator+(Interval a, Interval b) { return {a.low + b.low, a.high + b.high}; }
constexpr Interval operator-(Interval a, Interval b) { return {a.low - b.high, a.high - b.low}; }

inline Interval operator*(Interval a, Interval b) {
  const auto ends = std::minmax({a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high});
  return {ends.first, ends.second};
}

// For a divisor that is not negative. One that may be zero leaves the quotient unbounded.
inline Interval operator/(Interval a, Interval b) {
  constexpr double kEndless = std::numeric_limits<double>::infinity();
  if (b.low > 0) return a * Interval{1 / b.high, 1 / b.low};
  return {a.low > 0 && b.high > 0 ? a.low / b.high : -kEndless, kEndless};
}

inline Interval widened(Interval range, double share) {
  if (share == 0) return range;
  return {range.low - std::fabs(range.low) * share, range.high + std::fabs(range.high) * share};
}

// Whether every value of a is below every value of b.
inline bool below(Interval a, Interval b) { return widened(a, kDoubleNoise).high < widened(b, kDoubleNoise).low; }
inline bool overlap(Interval a, Interval b) { return !below(a, b) && !below(b, a); }

}  // namespace tracegold
