// `tracegold check`: the rules on files that have no case.
#include "base/text/strings.hpp"
#include "cli/commands.hpp"
#include "cli/delivery.hpp"
#include "cli/settings.hpp"
#include "judge/files.hpp"
#include "report/progress.hpp"

namespace tracegold {

int check_command(const Options& options) {
  if (options.same_run && options.words.size() < 2) wrong_usage("--same-run needs at least two files.");
  std::vector<Result> results;
  {
    const Progress progress("checking " + join(options.words, " "));
    const bool with_sensitivity = options.verbose || options.format == "json";
    results =
        check_files(options.words, output_from(options), options.same_run, limits_from(options), with_sensitivity);
  }
  print_results(options, results);
  return conclude(options, std::move(results));
}

}  // namespace tracegold
