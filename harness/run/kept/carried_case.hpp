// A user's own test has no folder under cases/. The folder that is kept of its failure carries the case instead, and
// says whose goldens it is for.
#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "model/tree/value.hpp"
#include "suite/suite.hpp"

namespace tracegold {

// Into the record's folder of `kept`, which it makes and returns. Throws Stop.
std::filesystem::path write_carried_case(const Suite& suite, const std::filesystem::path& kept, const Value& test);

// For Suite::carried: the last one of each test that was kept at or below `folder` for this root and variant.
// Throws Stop where there are only those of others.
std::map<std::string, std::filesystem::path> find_carried_cases(const Suite& suite,
                                                                const std::filesystem::path& folder);

}  // namespace tracegold
