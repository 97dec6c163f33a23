// What the options say, in the suite's terms. Each throws Stop for a value that is wrong.
#pragma once

#include "case/case.hpp"
#include "cli/options.hpp"
#include "suite/suite.hpp"

namespace tracegold {

Limits limits_from(const Options& options);
// Those of --var that are well formed. This one throws nothing.
Variables variables_from(const Options& options);
Suite suite_from(const Options& options);
Output output_from(const Options& options);

// Within the shard, if there is one.
std::vector<std::string> cases_from(const Options& options, const Suite& suite);

void require_case_name(const std::string& name);
void require_timeout(const Options& options);

[[noreturn]] void wrong_usage(const std::string& message);

}  // namespace tracegold
