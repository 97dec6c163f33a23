#include "base/numbers/decimal.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <limits>

namespace tracegold {
namespace {

std::string_view take_digits(std::string_view& text) {
  size_t size = 0;
  while (size < text.size() && text[size] >= '0' && text[size] <= '9') ++size;
  const std::string_view digits = text.substr(0, size);
  text.remove_prefix(size);
  return digits;
}

bool take(std::string_view& text, char wanted) {
  if (!text.starts_with(wanted)) return false;
  text.remove_prefix(1);
  return true;
}

bool take_sign(std::string_view& text) { return !take(text, '+') && take(text, '-'); }

// Power of ten just above the leading digit.
int order(const Decimal& value) { return static_cast<int>(value.digits.size()) + value.exponent; }

int sign(const Decimal& value) {
  if (value.digits.empty()) return 0;
  return value.negative ? -1 : 1;
}

}  // namespace

std::optional<Decimal> parse_decimal(std::string_view text) {
  Decimal value;
  value.negative = take_sign(text);
  const std::string_view whole = take_digits(text);
  value.plain_integer = text.empty();
  const std::string_view fraction = take(text, '.') ? take_digits(text) : std::string_view{};
  if (whole.empty() && fraction.empty()) return std::nullopt;
  int power = 0;
  if (take(text, 'e') || take(text, 'E')) {
    const bool below_one = take_sign(text);
    const std::string_view digits = take_digits(text);
    const auto parsed = std::from_chars(digits.data(), digits.data() + digits.size(), power);
    if (parsed.ec != std::errc{} || power > kLargestExponent) return std::nullopt;
    if (below_one) power = -power;
  }
  if (!text.empty()) return std::nullopt;

  value.last_place = power - static_cast<int>(fraction.size());
  value.digits.append(whole).append(fraction);
  value.digits.erase(0, value.digits.find_first_not_of('0'));
  if (value.digits.empty()) return value;
  const size_t kept = value.digits.find_last_not_of('0') + 1;
  value.exponent = value.last_place + static_cast<int>(value.digits.size() - kept);
  value.digits.resize(kept);
  return value;
}

int compare(const Decimal& a, const Decimal& b) {
  if (sign(a) != sign(b)) return sign(a) - sign(b);
  const int by_size = order(a) != order(b) ? order(a) - order(b) : a.digits.compare(b.digits);
  return sign(a) * by_size;
}

Decimal times_power_of_ten(Decimal value, int power) {
  if (!value.digits.empty()) value.exponent += power;
  value.last_place += power;
  return value;
}

Decimal magnitude(Decimal value) {
  value.negative = false;
  return value;
}

std::string to_string(const Decimal& value) {
  if (value.digits.empty()) return "0";
  constexpr int kMostPaddingZeros = 20;
  constexpr int kMostLeadingZeros = 6;
  std::string text = value.digits;
  const int point = order(value);
  if (value.exponent > kMostPaddingZeros || point < -kMostLeadingZeros) {
    if (text.size() > 1) text.insert(1, ".");
    text.append("e").append(std::to_string(point - 1));
  } else if (value.exponent >= 0) {
    text.append(static_cast<size_t>(value.exponent), '0');
  } else if (point > 0) {
    text.insert(static_cast<size_t>(point), 1, '.');
  } else {
    text = std::string("0.").append(static_cast<size_t>(-point), '0').append(text);
  }
  return value.negative ? "-" + text : text;
}

Int128 nearest_integer(const Decimal& value, Int128 most) {
  const auto digit = [&](int place) {
    return place >= 0 && place < std::ssize(value.digits) ? value.digits[static_cast<size_t>(place)] - '0' : 0;
  };
  Int128 size = 0;
  for (int place = 0; place < order(value) && size < most; ++place) size = size * 10 + digit(place);
  if (digit(order(value)) >= 5) ++size;
  return std::min(size, most) * sign(value);
}

double to_double(const Decimal& value) {
  double result = 0;
  if (!value.digits.empty()) {
    const std::string text = value.digits + 'e' + std::to_string(value.exponent);
    if (std::from_chars(text.data(), text.data() + text.size(), result).ec != std::errc{}) {
      result = order(value) > 0 ? std::numeric_limits<double>::infinity() : 0;
    }
  }
  return value.negative ? -result : result;
}

Decimal shortest_decimal(double value) {
  std::array<char, 32> text{};
  const char* end = std::to_chars(text.data(), text.data() + text.size(), value, std::chars_format::scientific).ptr;
  return parse_decimal({text.data(), static_cast<size_t>(end - text.data())}).value();
}

bool is_non_finite(std::string_view text) {
  static constexpr std::array<std::string_view, 8> kSpellings{"nan",    "inf",    "infinity", "nan(ind)",
                                                              "1.#inf", "1.#ind", "1.#qnan",  "∞"};
  take_sign(text);
  const auto same_letter = [](unsigned char a, unsigned char b) { return std::tolower(a) == b; };
  return std::ranges::any_of(kSpellings,
                             [&](std::string_view word) { return std::ranges::equal(text, word, same_letter); });
}

}  // namespace tracegold
