#include "base/numbers/weight.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

namespace tracegold {
namespace {

constexpr int kDecimals = 12;

}  // namespace

std::optional<Weight> parse_weight(std::string_view number) {
  constexpr Int128 kMost = kImpossibleWeight.trillionths;
  std::int64_t whole = 0;
  const auto parsed = std::from_chars(number.data(), number.data() + number.size(), whole);
  if (parsed.ec == std::errc{} && parsed.ptr == number.data() + number.size())
    return Weight{std::clamp(whole_weight(whole).trillionths, -kMost, kMost)};
  const auto decimal = parse_decimal(number);
  if (!decimal) return std::nullopt;
  return Weight{nearest_integer(times_power_of_ten(*decimal, kDecimals), kMost)};
}

std::string to_string(Weight weight) {
  std::string text = fmt::format("{:0{}}", weight < Weight{} ? -weight.trillionths : weight.trillionths, kDecimals + 1);
  text.insert(text.size() - kDecimals, ".");
  text.resize(text.find_last_not_of('0') + 1);
  if (text.back() == '.') text.pop_back();
  return weight < Weight{} ? "-" + text : text;
}

}  // namespace tracegold
