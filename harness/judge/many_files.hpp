// An output with "files": one glob for the files of several ranks or repeats. Once the scenario has run, each file is
// an output of its own, under its real name.
#pragma once

#include "judge/run_outputs.hpp"

namespace tracegold {

// With the run's rewrites, and an output for each file in place of a glob that has "files". Throws Stop where that
// matches another number.
std::vector<Output> each_file(const std::vector<Output>& written, const RunOutputs& run);

// Ranks and repeats differ in times and counts, so a file is set only against those of the same rank or repeat.
Findings inspect_like_with_like(const std::vector<Output>& outputs, std::vector<Inspected>& inspected);

}  // namespace tracegold
