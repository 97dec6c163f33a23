// The result of one query against its golden. `lines` are its rows as text, after one that names the columns.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "case/case.hpp"
#include "golden/store/golden_store.hpp"

namespace tracegold {

// Both throw Stop. The second gives what `update` would write or remove, if anything.
Findings check_query_golden(const Suite& suite, const Case& test, const GoldenQuery& query,
                            const std::vector<std::string>& lines);
std::optional<Golden> renewed_query_golden(const Suite& suite, const Case& test, const GoldenQuery& query,
                                           const std::vector<std::string>& lines);

}  // namespace tracegold
