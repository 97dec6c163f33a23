// Cutting, joining and searching text.
#pragma once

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
std::uint32_t count_lines(std::string_view text);

}  // namespace tracegold
