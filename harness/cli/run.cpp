#include <algorithm>

#include "cli/commands.hpp"
#include "cli/delivery.hpp"
#include "cli/selection.hpp"
#include "cli/settings.hpp"
#include "suite/orphans.hpp"
#include "suite/run_case.hpp"

namespace tracegold {

int run_cases_command(const Options& options) {
  const Suite suite = suite_from(options);
  const Selection selection = selection_from(options, suite);
  const auto run = [&](const std::string& name) {
    return options.from ? run_case(suite, name, artifact_for(selection, name))
                        : repeat_case(suite, name, options.repeat);
  };
  std::vector<Result> results = work_through(options, selection.names, run);
  const bool interrupted = !std::ranges::all_of(results, &Result::is_case);
  if (!options.from) mark_superseded(suite, results);
  tell_passed_over(options, selection, results);
  // Of a run in shards, one says it.
  if (options.words.empty() && suite.carried.empty() && (options.shard.empty() || options.shard.starts_with("1/")) &&
      !interrupted) {
    if (Result orphans = warn_of_orphans(suite); !orphans.findings.empty()) {
      print_results(options, {orphans});
      results.push_back(std::move(orphans));
    }
  }
  return conclude(options, std::move(results));
}

}  // namespace tracegold
