#include "cli/commands.hpp"
#include "cli/delivery.hpp"
#include "cli/settings.hpp"
#include "suite/run_case.hpp"

namespace tracegold {

int run_cases_command(const Options& options) {
  const Suite suite = suite_from(options);
  const auto run = [&](const std::string& name) { return repeat_case(suite, name, options.repeat); };
  return conclude(options, work_through(options, cases_from(options, suite), run));
}

}  // namespace tracegold
