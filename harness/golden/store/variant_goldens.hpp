// Which of a case's goldens a variant uses, and the list of variants.
#pragma once

#include "base/findings/report.hpp"
#include "suite/variant.hpp"

namespace tracegold {

// The variant's own golden where it has one, or where there is no default one either.
std::filesystem::path golden_in_use(const Suite& suite, const std::string& case_name, const std::string& golden);

// Adds the variant to the list, and notes that if it is new. Does nothing unless a case passed in `updated`.
Result enlist_variant(const Suite& suite, const std::vector<Result>& updated, bool dry_run);

}  // namespace tracegold
