// One case from its folder to its result, and many of them at once.
#pragma once

#include <functional>

#include "base/findings/report.hpp"
#include "judge/judge.hpp"
#include "run/scenario.hpp"

namespace tracegold {

// Reads the case, and skips it or calls `then` with a scenario that has not run yet. Keeps the scratch folder of a
// case that did not pass, and says how to `verb` it again.
Result with_case(const Suite& suite, const std::string& name,
                 const std::function<void(const Case&, std::optional<Scenario>&, Result&)>& then,
                 std::string_view verb);

// The same, but it runs the scenario, and calls `then` if that went well. With `from`, nothing runs and the outputs are
// that folder's. `then` returns the goldens that a kept folder is to carry.
using OutputsWork = std::function<std::vector<Golden>(const Case&, const RunOutputs&, Result&)>;
Result with_scenario(const Suite& suite, const std::string& name, const OutputsWork& then,
                     std::string_view verb = "run", const Artifact* from = nullptr);

Result run_case(const Suite& suite, const std::string& name, const Artifact* from = nullptr);

// Runs it `times` times, and says so where the runs disagree.
Result repeat_case(const Suite& suite, const std::string& name, size_t times);

// Writes nothing for a case that has an error other than a difference from its golden, or from a kept folder that is
// older than a golden which it would change.
Result update_case(const Suite& suite, const std::string& name, bool dry_run, const Artifact* from = nullptr);

// A dry run that hands over the goldens, one for each of the result's changes.
Result propose_goldens(const Suite& suite, const std::string& name, const Artifact& from, std::vector<Golden>& goldens);

// Whether the golden is no longer what it was when that folder was kept.
bool is_newer_than(const Artifact& from, const Suite& suite, const std::string& name, const Golden& golden);

// Calls `work` for each name on up to `jobs` threads, and `done` for each result as it comes, one call at a time.
// After an interrupt, no further case starts. The results are in the order of the names.
std::vector<Result> for_each_case(const std::vector<std::string>& names, size_t jobs,
                                  const std::function<Result(const std::string&)>& work,
                                  const std::function<void(const Result&)>& done);

}  // namespace tracegold
