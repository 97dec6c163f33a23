// Puts a case's queries to its outputs: those that expect something, and those whose results are goldens.
#pragma once

#include "judge/judge.hpp"

namespace tracegold {

// An output's own queries see it alone, and add to its findings. Returns the findings of the case's, which see all.
Findings check_queries(const Case& test, const std::vector<Output>& outputs, std::vector<Inspected>& inspected,
                       const Limits& limits);

// Adds the differences to the judgement, or for an update the goldens to write.
void check_query_goldens(const Suite& suite, const Case& test, const Scenario& scenario, Purpose purpose,
                         std::vector<Inspected>& inspected, Judgement& judgement);

}  // namespace tracegold
