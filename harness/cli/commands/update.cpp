// `tracegold update`: regenerates the goldens of the selected cases, and prunes those that no case owns.
#include <algorithm>

#include "case/variant.hpp"
#include "cli/commands.hpp"
#include "cli/delivery.hpp"
#include "cli/selection.hpp"
#include "cli/settings.hpp"
#include "golden/store/golden_store.hpp"
#include "golden/store/orphans.hpp"
#include "run/run_case.hpp"

namespace tracegold {

int update_command(const Options& options) {
  const Suite suite = suite_from(options);
  const Selection selection = selection_from(options, suite);
  const auto update = [&](const std::string& name) {
    return update_case(suite, name, options.dry_run, artifact_for(selection, name));
  };
  if (!options.dry_run) clear_drafts(suite);
  std::vector<Result> results = work_through(options, selection.names, update);
  const bool interrupted = !std::ranges::all_of(results, &Result::is_case);
  if (!options.from && !options.dry_run) mark_superseded(suite, results);
  add_aside(options, enlist_variant(suite, results, options.dry_run), results);
  if (options.prune && !interrupted) {
    results.push_back(prune_orphans(suite, results, options.dry_run));
    print_results(options, {results.back()});
  }
  tell_passed_over(options, selection, results);
  return conclude(options, std::move(results));
}

}  // namespace tracegold
