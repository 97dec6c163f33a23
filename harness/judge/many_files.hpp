// An output with "files": one glob for the files of several ranks or repeats. Once the scenario has run, each file is
// an output of its own, under its real name.
#pragma once

#include <vector>

#include "case/case_field.hpp"
#include "golden/store/golden_store.hpp"
#include "judge/inspection.hpp"
#include "run/scenario.hpp"

namespace tracegold {

// Throws Stop for a number that the output's name could never match.
size_t read_file_count(const CaseField& files, const Output& output);

// The files that a glob matches, sorted by name.
std::vector<std::string> files_matching(const std::string& glob, const Scenario& scenario);

// With an output for each file in place of a glob that has "files". Throws Stop where it matches another number.
Case with_each_file(Case test, const Scenario& scenario);

// Ranks and repeats differ in times and counts, so a file is set only against those of the same rank or repeat.
Findings inspect_like_with_like(const std::vector<Output>& outputs, std::vector<Inspected>& inspected);

// A pinned fault is still there while any of the glob's files shows it.
void share_pins(const std::vector<Output>& outputs, std::vector<Inspected>& inspected);

// Whether this could be the name of a golden of one of the output's files.
bool is_golden_of_a_file(std::string_view golden, const Output& output);

// The removal of the goldens of ranks and repeats that the globs no longer have.
std::vector<Golden> goldens_of_lost_files(const Suite& suite, const Case& test);

}  // namespace tracegold
