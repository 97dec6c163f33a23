// Hands results to the reporters that the options ask for.
#pragma once

#include <functional>

#include "cli/options.hpp"
#include "report/reporters.hpp"

namespace tracegold {

// With --strict applied, and names in the place of secrets.
Result as_delivered(const Options& options, Result result);

TerminalStyle style_from(const Options& options);

// Runs `work` on each case in parallel, and prints each result as it comes.
std::vector<Result> work_through(const Options& options, const std::vector<std::string>& names,
                                 const std::function<Result(const std::string&)>& work);

// For results that work_through has not printed.
void print_results(const Options& options, const std::vector<Result>& results);

// Prints a result that belongs to no case and adds it to `results`, unless it has nothing to say.
void add_aside(const Options& options, Result aside, std::vector<Result>& results);

// Prints the summary or the JSON report, writes the report files, and returns the exit status.
int conclude(const Options& options, std::vector<Result> results);

// For what ended a command before it had results.
int conclude_early(const Options& options, Findings findings);

}  // namespace tracegold
