// All that is asked of a case's outputs without a golden: rules, expectations, agreement and pinned faults.
#pragma once

#include "judge/run_outputs.hpp"

namespace tracegold {

// Reads each once, and applies the checks that need no other.
std::vector<Inspected> inspect_each(const std::vector<Output>& outputs, const RunOutputs& run);

// Adds the checks between the outputs, and returns what the case's policy leaves of all the findings.
Findings check_outputs(const Case& test, const std::vector<Output>& outputs, std::vector<Inspected>& inspected,
                       const RunOutputs& run, const Limits& limits);

// Findings about an output, with its name and its line in the case file where they have none.
Findings said_of(const Output& output, Findings findings);

}  // namespace tracegold
