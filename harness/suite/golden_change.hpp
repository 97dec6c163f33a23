// What writing a golden would change.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "model/limits.hpp"

namespace tracegold {

// Empty where there is no such golden.
std::string stored_golden(const std::filesystem::path& path, const Limits& limits);
std::string fingerprint_of_golden(std::string_view content);

// As in a unified diff: each line opens with "-", "+", " " or "@".
std::vector<std::string> changed_lines(std::string_view before, std::string_view after);

}  // namespace tracegold
