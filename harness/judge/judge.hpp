// From a run's outputs to its verdict, and to the goldens that would mend it:
//
//     outputs -> inspect_each -> check_outputs ---------------------+-> findings_of
//                             -> candidate_of -> compare_with_golden +
//                                             -> plan_update
#pragma once

#include "golden/plan.hpp"
#include "judge/run_outputs.hpp"

namespace tracegold {

struct Judgement {
  Findings of_checks;
  std::vector<Inspection> inspections;
  std::vector<Candidate> candidates;
  std::vector<Comparison> comparisons;  // one for each candidate
  std::vector<std::string> lost;        // goldens of files that the run no longer has
  Findings of_lost;
};

// `inspected` was read, and gives up its exact form. Throws Stop.
Candidate candidate_of(const Output& output, Inspected& inspected, const Findings& findings, const Limits& limits);

// Adds the samples of another run of the same case, and its faults.
void pool_runs(Judgement& judgement, const Judgement& more);

Judgement judge(const Suite& suite, const Case& test, const RunOutputs& run);
Findings findings_of(const Judgement& judgement);
// An output that is plainly wrong fails its case, even if too few samples left something else about it undecided.
Findings preferring_verdicts(Findings findings);
// How many of the goldens an update would rewrite only for their format.
size_t count_outdated(const Suite& suite, const Judgement& judgement);

// Its findings are all that an update has to say. It has no goldens where one of them is an error.
Plan plan_update(const Suite& suite, const Case& test, const RunOutputs& run, const Judgement& judgement);

// Whether there is an error that new goldens would not mend.
bool has_fault_beyond_goldens(Findings findings);

// Findings that are about the case itself name its file; the others get it as the place that states what was expected.
void attribute_to_case(Findings& findings, const Suite& suite, const std::string& case_name);

}  // namespace tracegold
