// `tracegold run`: judges the selected cases, and warns of goldens that no case owns.
#include <algorithm>

#include "cli/commands.hpp"
#include "cli/delivery.hpp"
#include "cli/selection.hpp"
#include "cli/settings.hpp"
#include "golden/store/orphans.hpp"
#include "run/run_case.hpp"

namespace tracegold {
namespace {

// Only a run of the whole suite does, and of a run in shards only the first.
bool looks_for_orphans(const Options& options, const Suite& suite) {
  return options.words.empty() && suite.carried.empty() && (options.shard.empty() || options.shard.starts_with("1/"));
}

}  // namespace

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
  if (looks_for_orphans(options, suite) && !interrupted) add_aside(options, warn_of_orphans(suite), results);
  return conclude(options, std::move(results));
}

}  // namespace tracegold
