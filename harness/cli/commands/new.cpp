// `tracegold new`: checks its arguments, and has a case made from the command after --.
#include <fmt/format.h>

#include "authoring/new/new_case.hpp"
#include "base/text/quoting.hpp"
#include "cli/commands.hpp"
#include "cli/delivery.hpp"
#include "cli/settings.hpp"

namespace tracegold {

int new_command(const Options& options) {
  if (options.scenario.empty())
    wrong_usage("Give the scenario after --, as in: tracegold new my/case -- python3 demo.py");
  require_case_name(options.words[0]);
  require_timeout(options);
  const Suite suite = suite_from(options);
  const auto create = [&](const std::string& name) {
    return create_case(suite, {name, options.scenario, options.runs, options.clocks == "scripted", options.timeout,
                               options.named_outputs, options.clocks.empty()});
  };
  return conclude(options, work_through(options, options.words, create));
}

}  // namespace tracegold
