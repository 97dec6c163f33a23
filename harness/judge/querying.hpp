// Puts a case's queries to its outputs: those that expect something, and those whose results are goldens.
#pragma once

#include "golden/comparison.hpp"
#include "judge/run_outputs.hpp"

namespace tracegold {

// An output's own queries see it alone, and add to its findings. Returns the findings of the case's, which see all.
Findings check_queries(const Case& test, const std::vector<Output>& outputs, std::vector<Inspected>& inspected,
                       const Limits& limits);

// A query that cannot be answered adds to `findings` instead.
std::vector<Candidate> candidates_of_queries(const Case& test, std::vector<Inspected>& inspected,
                                             const std::vector<Rewrite>& rewrites, const Limits& limits,
                                             Findings& findings);

}  // namespace tracegold
