// What `update` would write or remove. Nothing under golden/ is changed here.
#pragma once

#include "golden/comparison.hpp"
#include "golden/store/golden_store.hpp"

namespace tracegold {

struct Plan {
  std::vector<Golden> goldens;
  Findings findings;  // why a golden cannot be made
};

// What is known of where a candidate comes from.
struct Origin {
  std::string scratch_name;  // of the folder that the scenario ran in, if that is known
  bool is_recorded = false;  // the case runs nothing
};

// `compared` is with the golden in use. A current golden that still compares equal stays as it is, unless it holds
// values that are now masked. A variant gets a golden only where the default one does not fit, and else loses its own.
// Each new golden is proved against the candidate. Throws Stop.
Plan plan_golden(const Suite& suite, const std::string& case_name, const Candidate& candidate, Comparison compared,
                 const Origin& origin);

// Goldens that tracegold wrote for files which the run no longer has: any in the folder of a user's own test, and in
// that of a case those of a glob's ranks and repeats. `claimed` are the names of those that it has.
std::vector<std::string> goldens_of_lost_files(const Suite& suite, const Case& test,
                                               const std::set<std::string>& claimed);
// A variant cannot remove a default golden, so it gets one of its own that says that there is no such file.
Golden plan_removal(const Suite& suite, const std::string& case_name, const std::string& golden);

}  // namespace tracegold
