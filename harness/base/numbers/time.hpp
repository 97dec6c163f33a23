// Times and durations as whole picoseconds. An epoch in picoseconds needs more than 64 bits.
#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/numbers/unit.hpp"

namespace tracegold {

struct Time {
  Int128 ps = 0;

  friend constexpr auto operator<=>(Time, Time) = default;
  friend constexpr Time operator+(Time a, Time b) { return {a.ps + b.ps}; }
  friend constexpr Time operator-(Time a, Time b) { return {a.ps - b.ps}; }
  friend constexpr Time operator*(Time a, std::int64_t factor) { return {a.ps * factor}; }
  friend constexpr Time operator/(Time a, std::int64_t divisor) { return {a.ps / divisor}; }
};

constexpr Time kNanosecond{1000};
constexpr Time kMicrosecond = kNanosecond * 1000;
constexpr Time kMillisecond = kMicrosecond * 1000;
constexpr Time kSecond = kMillisecond * 1000;
constexpr Time kDay = kSecond * 86400;

// Larger values are held as this one. It fits 96 bits and is above an epoch that is a million times too large.
constexpr Time kFarthestTime{(Int128{1} << 94) - 1};

constexpr Time magnitude(Time time) { return time.ps < 0 ? Time{-time.ps} : time; }
constexpr double in_seconds(Time time) { return static_cast<double>(time.ps) / 1e12; }

// Rounds to the nearest picosecond. `unit` is a time unit.
Time to_time(const Decimal& number, Unit unit);
std::optional<Time> parse_time(std::string_view number, Unit unit);

// A number with its time unit: "20ms", "1.5 s".
std::optional<Time> parse_duration(std::string_view text);

// Exactly, without the unit's symbol. `unit` is a second or smaller.
std::string spell_in(Time time, Unit unit);

// To four digits, in a unit that suits the size: "56.9 years", "161 us".
std::string spell(Time time);
std::string spell_seconds(double seconds);

struct Window {
  Time begin;
  Time end;
};

constexpr Time length_of(Window window) { return window.end - window.begin; }

// How far a time lies before (negative) or after (positive) a window; zero inside it.
constexpr Time outside(Window window, Time time) {
  if (time < window.begin) return time - window.begin;
  return time > window.end ? time - window.end : Time{};
}

}  // namespace tracegold
