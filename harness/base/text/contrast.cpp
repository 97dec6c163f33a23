#include "base/text/contrast.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text/quoting.hpp"
#include "base/text/utf8.hpp"

namespace tracegold {
namespace {

// The three parts that are kept, with their dots, fit in what in_quotes shows whole.
constexpr size_t kLongestWhole = 120;
constexpr size_t kStartKept = 30;
constexpr size_t kKeptBeforeChange = 20;
constexpr size_t kKeptFromChange = 50;

size_t shared_start(std::string_view a, std::string_view b) {
  return static_cast<size_t>(std::ranges::mismatch(a, b).in1 - a.begin());
}

}  // namespace

std::string abridge_against(std::string_view text, std::string_view other) {
  const size_t change = shared_start(text, other);
  if (text.size() <= kLongestWhole || text == other || change <= kStartKept + kKeptBeforeChange) return abridge(text);
  const auto boundary = [&](size_t at) {
    while (at > 0 && at < text.size() && continues_code_point(text[at])) --at;
    return std::min(at, text.size());
  };
  const size_t from = boundary(change - kKeptBeforeChange);
  const size_t to = boundary(change + kKeptFromChange);
  return abridge(fmt::format("{}...{}{}", text.substr(0, boundary(kStartKept)), text.substr(from, to - from),
                             to < text.size() ? "..." : ""));
}

std::string in_quotes_against(std::string_view text, std::string_view other) {
  return in_quotes(abridge_against(text, other));
}

void LongNames::add(std::string_view name) {
  if (name.size() > kLongestWhole) names_.emplace(name);
}

std::string LongNames::quoted(std::string_view name) const { return in_quotes(shortened(name)); }

std::string LongNames::shortened(std::string_view name) const {
  // In sorted order, the most alike is a neighbour.
  const auto at = names_.lower_bound(name);
  const auto next = names_.upper_bound(name);
  const std::string_view before = at == names_.begin() ? std::string_view() : *std::prev(at);
  const std::string_view after = next == names_.end() ? std::string_view() : *next;
  return abridge_against(name, shared_start(name, before) > shared_start(name, after) ? before : after);
}

}  // namespace tracegold
