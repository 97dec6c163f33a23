#include <algorithm>

#include "cli/commands.hpp"
#include "cli/delivery.hpp"
#include "cli/settings.hpp"
#include "suite/run_case.hpp"

namespace tracegold {
namespace {

Result prune(const Suite& suite, bool dry_run) {
  Result result{"goldens that no case owns"};
  attempt(result.findings, "", [&] {
    const std::vector<std::string> orphans = find_orphans(suite);
    if (!dry_run) remove_orphans(suite, orphans);
    for (const std::string& orphan : orphans)
      result.changes.push_back({"removed", shown_path(suite.goldens() / orphan), !dry_run});
  });
  return result;
}

}  // namespace

int update_command(const Options& options) {
  const Suite suite = suite_from(options);
  const auto update = [&](const std::string& name) { return update_case(suite, name, options.dry_run); };
  std::vector<Result> results = work_through(options, cases_from(options, suite), update);
  const bool interrupted = !std::ranges::all_of(results, &Result::is_case);
  if (options.prune && !interrupted) {
    results.push_back(prune(suite, options.dry_run));
    print_results(options, {results.back()});
  }
  return conclude(options, std::move(results));
}

}  // namespace tracegold
