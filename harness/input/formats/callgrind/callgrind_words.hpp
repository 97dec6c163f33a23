// The lines and words of the callgrind format, each by itself.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "input/formats/format.hpp"

namespace tracegold::format::callgrind {

using Words = std::vector<std::string_view>;

// "events: Ir" of a header, or "fn=main" of a body.
struct KeyedLine {
  std::string_view key;
  char separator = ':';
  std::string_view value;
};

std::optional<KeyedLine> split_keyed_line(std::string_view text);
// Xdebug starts each request with one.
inline bool is_banner(std::string_view text) { return text.starts_with("===="); }

// A header of any length that names its events, and then the name of a file, function or object.
Confidence recognise(const Opening& opening);

bool is_among(std::string_view word, std::initializer_list<std::string_view> words);
MeasureKind kind_of(std::string_view event);
std::optional<std::uint64_t> parse_number(std::string_view word);
bool is_position(std::string_view word);
// Of a cost, which may be hexadecimal, or cachegrind's "." for none.
std::string in_decimal(std::string_view word);

}  // namespace tracegold::format::callgrind
