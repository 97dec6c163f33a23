// `tracegold diff`: two files, compared exactly or by shape.
#include "cli/commands.hpp"
#include "cli/delivery.hpp"
#include "cli/settings.hpp"
#include "report/progress.hpp"
#include "run/case_diff.hpp"

namespace tracegold {

int diff_command(const Options& options) {
  std::vector<Result> results;
  {
    const Progress progress("comparing " + options.words[1]);
    results.push_back(
        diff_with_case_settings(options.words[0], options.words[1], output_from(options), limits_from(options)));
  }
  print_results(options, results);
  return conclude(options, std::move(results));
}

}  // namespace tracegold
