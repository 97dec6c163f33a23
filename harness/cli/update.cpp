#include <algorithm>

#include "cli/commands.hpp"
#include "cli/delivery.hpp"
#include "cli/settings.hpp"
#include "suite/golden_store.hpp"
#include "suite/orphans.hpp"
#include "suite/run_case.hpp"
#include "suite/variant.hpp"

namespace tracegold {

int update_command(const Options& options) {
  const Suite suite = suite_from(options);
  const auto update = [&](const std::string& name) { return update_case(suite, name, options.dry_run); };
  const std::vector<std::string> names = cases_from(options, suite);
  if (!options.dry_run) clear_drafts(suite);
  std::vector<Result> results = work_through(options, names, update);
  const bool interrupted = !std::ranges::all_of(results, &Result::is_case);
  if (Result listed = enlist_variant(suite, results, options.dry_run);
      !listed.notes.empty() || !listed.findings.empty()) {
    print_results(options, {listed});
    results.push_back(std::move(listed));
  }
  if (options.prune && !interrupted) {
    results.push_back(prune_orphans(suite, results, options.dry_run));
    print_results(options, {results.back()});
  }
  return conclude(options, std::move(results));
}

}  // namespace tracegold
