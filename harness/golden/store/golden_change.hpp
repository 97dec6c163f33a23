// What writing a golden would change. Neither the old one nor the new one is held in memory.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "input/io/source.hpp"

namespace tracegold {

// Empty where there is no such golden.
Source stored_golden(const std::filesystem::path& path, const Limits& limits);
std::string fingerprint_of_golden(const Source& golden);

// As in a unified diff: each line opens with "-", "+", " " or "@". After `most` lines, a last one counts the rest.
std::vector<std::string> changed_lines(const Source& before, const Source& after, size_t most);

}  // namespace tracegold
