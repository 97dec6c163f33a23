// A variant is another release or platform. Those of its goldens that differ from the default ones are in
// golden/CASE/@NAME/, and golden/.variants lists the names, since a variant may have no golden of its own.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/findings/report.hpp"
#include "case/suite.hpp"
#include "golden/store/golden_store.hpp"

namespace tracegold {

constexpr std::string_view kVariantList = ".variants";
constexpr std::string_view kVariantNameRule =
    "A variant's name has up to 64 small letters, digits, dots, dashes and underscores, starts and ends with a letter "
    "or digit, and does not end in .json, .txt or .shape.";

bool is_variant_name(std::string_view name);
bool is_variant_folder(const std::filesystem::path& folder);

// In a case's folder of goldens: "@NAME/", or nothing where no variant is chosen.
std::string variant_folder(const Suite& suite);

// The variant's own golden where it has one, or where there is no default one either.
std::filesystem::path golden_in_use(const Suite& suite, const std::string& case_name, const std::string& golden);

// For when the default golden fits the variant: the removal of the variant's own, if it has one.
std::optional<Golden> removal_of_own_golden(const Suite& suite, const std::string& case_name,
                                            const std::string& golden);

// Throws Stop for a name that is malformed, or that no update has used unless it `may_be_new`.
void check_variant(const Suite& suite, bool may_be_new);

// Adds the variant to the list, and notes that if it is new. Does nothing unless a case passed in `updated`.
Result enlist_variant(const Suite& suite, const std::vector<Result>& updated, bool dry_run);

}  // namespace tracegold
