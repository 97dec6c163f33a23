// What writing a golden would change. Neither the old one nor the new one is held in memory.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "input/io/source.hpp"
#include "suite/suite.hpp"

namespace tracegold {

// Empty where there is no such golden.
Source stored_golden(const std::filesystem::path& path, const Limits& limits);

// Of a case's goldens, by name. They are the same on every machine, and with any line ends.
using GoldenPrints = std::map<std::string, std::string>;
GoldenPrints fingerprints_of_goldens(const Suite& suite, const std::string& case_name);
bool has_changed_since(const GoldenPrints& then, const Suite& suite, const std::string& case_name,
                       const std::string& golden);

// As in a unified diff: each line opens with "-", "+", " " or "@". After `most` lines, a last one counts the rest.
std::vector<std::string> changed_lines(const Source& before, const Source& after, size_t most);

}  // namespace tracegold
