// `tracegold examine`: checks its arguments, and has the command after -- run on each program.
#include "authoring/examine/examine.hpp"

#include "base/text/strings.hpp"
#include "cli/commands.hpp"
#include "cli/delivery.hpp"
#include "cli/settings.hpp"

namespace tracegold {

int examine_command(const Options& options) {
  if (!options.save.empty()) require_case_name(options.save);
  require_timeout(options);
  const Suite suite = suite_from(options);
  const std::vector<std::string_view> flags = split_words(options.compiler_flags);
  if (!flags.empty() && options.language != "c") wrong_usage("--cflags is for --language c.");
  Examiner examiner(suite, {options.language,
                            options.scenario,
                            {flags.begin(), flags.end()},
                            options.depth,
                            options.clocks == "scripted",
                            options.timeout,
                            options.save});
  Options one_at_a_time = options;
  one_at_a_time.jobs = 1;
  const auto examine = [&](const std::string& name) { return examiner.examine(name); };
  std::vector<Result> results = work_through(one_at_a_time, examiner.select(options.words, options.left_out), examine);
  if (std::ranges::all_of(results, &Result::is_case)) add_aside(options, examiner.finish(), results);
  return conclude(options, std::move(results));
}

}  // namespace tracegold
