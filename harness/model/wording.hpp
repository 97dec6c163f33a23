// Users' text in messages: trimmed, quoted, made safe, and matched to what they may have meant.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace tracegold {

std::string_view trim(std::string_view text);
std::string lower_case(std::string_view text);
bool equal_ignoring_case(std::string_view a, std::string_view b);
std::vector<std::string_view> split(std::string_view text, char separator);
std::vector<std::string_view> split_words(std::string_view text);
std::string join(const std::vector<std::string>& parts, std::string_view separator);
std::string replace_all(std::string_view text, std::string_view from, std::string_view to);
inline bool contains(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

// The offset of the first byte that is not UTF-8, or npos.
size_t find_invalid_utf8(std::string_view text);
size_t count_code_points(std::string_view text);
std::uint32_t count_lines(std::string_view text);
constexpr bool continues_code_point(char byte) { return (static_cast<unsigned char>(byte) & 0xC0) == 0x80; }

// Valid UTF-8 in which control and direction characters and stray bytes are spelled out. Line feeds stay.
std::string printable(std::string_view text);

// Cut in the middle to about `most` bytes.
std::string abridge(std::string_view text, size_t most = 120);

// Abridged, on one line and in double quotes.
std::string in_quotes(std::string_view text);

// "1 event", "2 events".
std::string counted(size_t count, std::string_view noun);

// ` Did you mean "x"?`, or nothing where there is no candidate.
std::string suggest(std::string_view wrong, const std::vector<std::string>& candidates);

// Quoted where it must be, for a POSIX shell.
std::string shell_word(std::string_view word);

}  // namespace tracegold
