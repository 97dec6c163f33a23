#include "base/numbers/time.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>

namespace tracegold {
namespace {

constexpr int kPicosecondPlaces = 12;

// Trace times are nearly always unsigned digits with a short fraction, and there are millions of them.
std::optional<Time> parse_plain_time(std::string_view text, Unit unit) {
  constexpr size_t kDigitsIn64Bits = 19;
  static constexpr std::array<std::uint64_t, 13> kPowers{
      1,          10,          100,           1'000,          10'000,          100'000,          1'000'000,
      10'000'000, 100'000'000, 1'000'000'000, 10'000'000'000, 100'000'000'000, 1'000'000'000'000};
  if (text.empty() || unit > Unit::ms || text.size() > kDigitsIn64Bits + 1) return std::nullopt;
  std::uint64_t digits = 0;
  size_t point = text.size();
  for (size_t i = 0; i < text.size(); ++i) {
    const auto digit = static_cast<unsigned>(text[i] - '0');
    if (digit <= 9) {
      digits = digits * 10 + digit;
    } else if (text[i] == '.' && point == text.size() && i > 0) {
      point = i;
    } else {
      return std::nullopt;
    }
  }
  const size_t decimals = point == text.size() ? 0 : text.size() - point - 1;
  const size_t places = 3 * (static_cast<size_t>(unit) - static_cast<size_t>(Unit::ps));
  if (decimals > places || point > kDigitsIn64Bits) return std::nullopt;
  return Time{Int128{digits} * kPowers[places - decimals]};
}

}  // namespace

Time to_time(const Decimal& number, Unit unit) {
  return {nearest_integer(times_power_of_ten(in_base_unit({number, unit}), kPicosecondPlaces), kFarthestTime.ps)};
}

std::optional<Time> parse_time(std::string_view number, Unit unit) {
  if (const auto plain = parse_plain_time(number, unit)) return plain;
  const auto decimal = parse_decimal(number);
  if (!decimal) return std::nullopt;
  return to_time(*decimal, unit);
}

std::optional<Time> parse_duration(std::string_view text) {
  const auto amount = parse_amount(text);
  if (!amount || dimension(amount->unit) != Dimension::time) return std::nullopt;
  return to_time(amount->number, amount->unit);
}

std::string spell_in(Time time, Unit unit) {
  return to_string(convert({parse_decimal(fmt::format("{}", time.ps)).value(), Unit::ps}, unit).value());
}

std::string spell_seconds(double seconds) {
  struct Step {
    double size;
    std::string_view name;
  };
  constexpr double kYear = 365.25 * 86400;
  constexpr std::array<Step, 8> kSteps{{{kYear, "years"},
                                        {86400, "days"},
                                        {3600, "h"},
                                        {60, "min"},
                                        {1, "s"},
                                        {1e-3, "ms"},
                                        {1e-6, "us"},
                                        {1e-9, "ns"}}};
  for (const Step& step : kSteps) {
    if (std::fabs(seconds) >= step.size) return fmt::format("{:.4g} {}", seconds / step.size, step.name);
  }
  return seconds == 0 ? "0 s" : fmt::format("{:.4g} ps", seconds * 1e12);
}

std::string spell(Time time) { return spell_seconds(in_seconds(time)); }

}  // namespace tracegold
