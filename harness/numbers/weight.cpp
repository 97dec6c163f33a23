#include "numbers/weight.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

namespace tracegold {
namespace {

constexpr int kDecimals = 12;

}  // namespace

std::optional<Weight> parse_weight(std::string_view number) {
  const auto held = [](Weight weight) { return std::clamp(weight, Weight{} - kImpossibleWeight, kImpossibleWeight); };
  std::int64_t whole = 0;
  const auto parsed = std::from_chars(number.data(), number.data() + number.size(), whole);
  if (parsed.ec == std::errc{} && parsed.ptr == number.data() + number.size()) return held(whole_weight(whole));

  const auto decimal = parse_decimal(number);
  if (!decimal) return std::nullopt;
  constexpr int kMostWholeDigits = 19;  // of kImpossibleWeight
  const int places = static_cast<int>(decimal->digits.size()) + decimal->exponent + kDecimals;
  const auto digit = [&](int place) {
    return place >= 0 && static_cast<size_t>(place) < decimal->digits.size()
               ? decimal->digits[static_cast<size_t>(place)] - '0'
               : 0;
  };
  Weight size;
  if (places <= kMostWholeDigits + kDecimals) {
    for (int place = 0; place < places; ++place) size.trillionths = size.trillionths * 10 + digit(place);
    if (digit(places) >= 5) ++size.trillionths;
  } else if (decimal->digits.find_first_not_of('0') != std::string::npos) {
    size = kImpossibleWeight;
  }
  return held(decimal->negative ? Weight{} - size : size);
}

std::string to_string(Weight weight) {
  std::string text = fmt::format("{:0{}}", weight < Weight{} ? -weight.trillionths : weight.trillionths, kDecimals + 1);
  text.insert(text.size() - kDecimals, ".");
  text.resize(text.find_last_not_of('0') + 1);
  if (text.back() == '.') text.pop_back();
  return weight < Weight{} ? "-" + text : text;
}

}  // namespace tracegold
