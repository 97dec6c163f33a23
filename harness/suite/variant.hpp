// A variant is another release or platform. Those of its goldens that differ from the default ones are in
// golden/CASE/@NAME/, and golden/.variants lists the names, since a variant may have no golden of its own.
#pragma once

#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "suite/suite.hpp"

namespace tracegold {

constexpr std::string_view kVariantList = ".variants";
constexpr std::string_view kVariantNameRule =
    "A variant's name has up to 64 small letters, digits, dots, dashes and underscores, starts and ends with a letter "
    "or digit, and does not end in .json, .txt or .shape.";

bool is_variant_name(std::string_view name);
bool is_variant_folder(const std::filesystem::path& folder);

// In a case's folder of goldens: "@NAME/", or nothing where no variant is chosen.
std::string variant_folder(const Suite& suite);

// Those in golden/.variants.
std::set<std::string> listed_variants(const Suite& suite);

// Throws Stop for a name that is malformed, or that no update has used unless it `may_be_new`.
void check_variant(const Suite& suite, bool may_be_new);

}  // namespace tracegold
