// Code points: finding bytes that are none, and spelling out those that act on a terminal.
#pragma once

#include <string>
#include <string_view>

namespace tracegold {

// The offset of the first byte that is not UTF-8, or npos.
size_t find_invalid_utf8(std::string_view text);
size_t count_code_points(std::string_view text);
constexpr bool continues_code_point(char byte) { return (static_cast<unsigned char>(byte) & 0xC0) == 0x80; }

// Valid UTF-8 in which control and direction characters and stray bytes are spelled out. Line feeds stay.
std::string printable(std::string_view text);

}  // namespace tracegold
