// `tracegold script`: one command on scripted clocks, with no case. The pytest plugin runs a test so.
#include <fmt/format.h>

#include <cstdio>

#include "base/text/quoting.hpp"
#include "cli/commands.hpp"
#include "cli/settings.hpp"
#include "run/process/scripted_clocks.hpp"
#include "run/process/supervision.hpp"

namespace tracegold {

int script_command(const Options& options) {
  if (options.scenario.empty()) wrong_usage("Give the command after --, as in: tracegold script -- python3 demo.py");
  const Limits limits = limits_from(options);
  const Supervision supervision;
  ScriptedClocks clocks({});
  const Outcome outcome =
      clocks.run({options.scenario, std::filesystem::current_path(), {}, std::chrono::days(1), limits.output_bytes});
  std::fwrite(outcome.output.data(), 1, outcome.output.size(), stdout);
  std::fwrite(outcome.error_tail.data(), 1, outcome.error_tail.size(), stderr);
  if (const ClockLog log = clocks.log(); !log.breach.empty()) throw Stop(Rule::scenario_unscripted, {}, log.breach);
  if (outcome.ending == Outcome::Ending::not_started)
    throw Stop(Rule::scenario_not_found, {},
               fmt::format("{} cannot be started: {}.", in_quotes(options.scenario[0]), outcome.reason));
  constexpr int kBySignal = 128;  // as a shell says it
  return outcome.ending == Outcome::Ending::exited ? outcome.code : kBySignal + outcome.code;
}

}  // namespace tracegold
