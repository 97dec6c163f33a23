// Finding the folders that stand in for runs. Only the last two functions change one.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/findings/report.hpp"
#include "run/kept/run_record.hpp"
#include "suite/suite.hpp"

namespace tracegold {

struct Artifacts {
  std::map<std::string, Artifact> by_case;
  std::vector<std::string> notes;  // on what was passed over
};

// The folder itself if it is a kept one, or else those at any depth in it. Throws Stop.
std::vector<Artifact> kept_below(const std::filesystem::path& folder, const Limits& limits);

// For --from: one kept folder, a folder with kept ones at any depth, or plain outputs, which may lie in a folder for
// each case. `named` are the cases that the user spelled out. Throws Stop where one of those, or all, are missing.
Artifacts find_artifacts(const Suite& suite, const std::filesystem::path& folder,
                         const std::vector<std::string>& selected, const std::vector<std::string>& named);

// Of each selected case, what its last run kept in the scratch folder, unless it has passed or been updated since.
Artifacts find_last_failures(const Suite& suite, const std::vector<std::string>& selected);

// So that no golden is made of a run whose next would differ. Throws Stop.
void mark_flaky(const std::filesystem::path& folder, const Finding& why, const Limits& limits);

// Marks the folders that earlier runs kept of the cases that have now passed.
void mark_superseded(const Suite& suite, const std::vector<Result>& results);

}  // namespace tracegold
