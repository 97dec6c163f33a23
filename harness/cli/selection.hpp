// The cases that a command works on, and the folders that --from puts in the place of their runs.
#pragma once

#include "cli/options.hpp"
#include "run/kept/artifact.hpp"

namespace tracegold {

struct Selection {
  std::vector<std::string> names;
  Artifacts artifacts;
};

// With --from, only the cases of which that folder has something. Throws Stop.
Selection selection_from(const Options& options, const Suite& suite);

// Null for a case that has to run.
const Artifact* artifact_for(const Selection& selection, const std::string& name);

// Prints what --from passed over, and adds it to the results.
void tell_passed_over(const Options& options, const Selection& selection, std::vector<Result>& results);

}  // namespace tracegold
