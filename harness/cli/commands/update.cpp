// `tracegold update`: regenerates the goldens of the selected cases, and prunes those that no case owns.
#include <algorithm>

#include "cli/commands.hpp"
#include "cli/delivery.hpp"
#include "cli/selection.hpp"
#include "cli/settings.hpp"
#include "golden/store/golden_store.hpp"
#include "golden/store/orphans.hpp"
#include "golden/store/variant_goldens.hpp"
#include "run/run_case.hpp"

namespace tracegold {

int update_command(const Options& options) {
  const Suite suite = suite_from(options);
  // The folder of a case that is gone can be named too.
  Options of_cases = options;
  if (options.prune)
    std::erase_if(of_cases.words, [&](const std::string& word) { return names_only_goldens(suite, word); });
  const Selection selection =
      of_cases.words.empty() && !options.words.empty() ? Selection{} : selection_from(of_cases, suite);
  const auto update = [&](const std::string& name) {
    return update_case(suite, name, options.dry_run, artifact_for(selection, name));
  };
  if (!options.dry_run) clear_drafts(suite);
  std::vector<Result> results = work_through(options, selection.names, update);
  const bool interrupted = !std::ranges::all_of(results, &Result::is_case);
  if (!options.from && !options.dry_run) mark_superseded(suite, results);
  add_aside(options, enlist_variant(suite, results, options.dry_run), results);
  if (options.prune && !interrupted) {
    results.push_back(prune_orphans(suite, options.words, results, options.dry_run));
    print_results(options, {results.back()});
  }
  tell_passed_over(options, selection, results);
  return conclude(options, std::move(results));
}

}  // namespace tracegold
