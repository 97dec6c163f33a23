#include "base/numbers/unit.hpp"

#include <algorithm>
#include <array>

namespace tracegold {
namespace {

struct UnitFacts {
  Dimension dimension;
  int power;  // the size is multiple x 10^power
  std::string_view multiple;
  double size;
  std::array<std::string_view, 8> spellings;  // the first is the symbol
};

// In the order of Unit. Memory units are binary, as PyTorch prints them.
constexpr std::array<UnitFacts, 13> kUnits{{
    {Dimension::none, 0, "1", 1, {}},
    {Dimension::time, -12, "1", 1e-12, {"ps", "picos", "picoseconds"}},
    {Dimension::time, -9, "1", 1e-9, {"ns", "nsec", "nsecs", "nanos", "nanoseconds"}},
    {Dimension::time, -6, "1", 1e-6, {"us", "\u00b5s", "\u03bcs", "usec", "usecs", "micros", "microseconds"}},
    {Dimension::time, -3, "1", 1e-3, {"ms", "msec", "msecs", "millis", "milliseconds"}},
    {Dimension::time, 0, "1", 1, {"s", "sec", "secs", "second", "seconds"}},
    {Dimension::time, 0, "60", 60, {"min", "minutes"}},
    {Dimension::time, 0, "3600", 3600, {"h", "hours"}},
    {Dimension::share, -2, "1", 1e-2, {"%"}},
    {Dimension::memory, 0, "1", 1, {"B", "b"}},
    {Dimension::memory, 0, "1024", 1024, {"KB", "Kb", "KiB"}},
    {Dimension::memory, 0, "1048576", 1048576, {"MB", "Mb", "MiB"}},
    {Dimension::memory, 0, "1073741824", 1073741824, {"GB", "Gb", "GiB"}},
}};

const UnitFacts& facts(Unit unit) { return kUnits.at(static_cast<size_t>(unit)); }

}  // namespace

std::optional<Unit> parse_unit(std::string_view text) {
  if (text.empty()) return std::nullopt;
  for (size_t i = 0; i < kUnits.size(); ++i) {
    if (std::ranges::count(kUnits[i].spellings, text) > 0) return static_cast<Unit>(i);
  }
  return std::nullopt;
}

std::string_view symbol(Unit unit) { return facts(unit).spellings.front(); }
Dimension dimension(Unit unit) { return facts(unit).dimension; }
double size_of(Unit unit) { return facts(unit).size; }

std::optional<Amount> parse_amount(std::string_view text) {
  const size_t end = text.find_last_of("0123456789.") + 1;
  auto number = parse_decimal(text.substr(0, end));
  if (!number) return std::nullopt;
  if (end == text.size()) return Amount{std::move(*number)};
  const auto unit = parse_unit(text.substr(text[end] == ' ' ? end + 1 : end));
  if (!unit) return std::nullopt;
  return Amount{std::move(*number), *unit};
}

bool is_non_finite_amount(std::string_view text) {
  // Every cell of a table is asked. Each spelling has an N, or the first byte of the infinity sign.
  if (std::ranges::none_of(text, [](char c) { return c == 'n' || c == 'N' || c == '\xE2'; })) return false;
  return std::ranges::any_of(kUnits, [&](const UnitFacts& unit) {
    if (!text.ends_with(unit.spellings.front())) return false;
    const std::string_view number = text.substr(0, text.size() - unit.spellings.front().size());
    return is_non_finite(number.substr(0, number.find_last_not_of(' ') + 1));
  });
}

Decimal in_base_unit(const Amount& amount) {
  const UnitFacts& unit = facts(amount.unit);
  const Decimal scaled = times_power_of_ten(amount.number, unit.power);
  return unit.multiple == "1" ? scaled : multiply(scaled, parse_decimal(unit.multiple).value());
}

std::optional<Decimal> convert(const Amount& amount, Unit unit) {
  const UnitFacts& from = facts(amount.unit);
  const UnitFacts& to = facts(unit);
  if (from.dimension != to.dimension || from.multiple != to.multiple) return std::nullopt;
  return times_power_of_ten(amount.number, from.power - to.power);
}

}  // namespace tracegold
