// `tracegold provoke`: the selected cases under the selected conditions.
#include "authoring/provoke/provoke.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text/quoting.hpp"
#include "base/text/strings.hpp"
#include "base/text/suggestion.hpp"
#include "cli/commands.hpp"
#include "cli/delivery.hpp"
#include "cli/settings.hpp"

namespace tracegold {
namespace {

std::vector<Condition> conditions_from(const Options& options) {
  const std::vector<std::string> names = condition_names();
  for (const std::string& name : options.under) {
    if (std::ranges::count(names, name) > 0) continue;
    wrong_usage(fmt::format("There is no condition {}.{}\nConditions: {}.", in_quotes(name), suggest(name, names),
                            join(names, ", ")));
  }
  std::vector<Condition> conditions;
  for (size_t i = 0; i < names.size(); ++i) {
    if (options.under.empty() || std::ranges::count(options.under, names[i]) > 0)
      conditions.push_back(static_cast<Condition>(i));
  }
  return conditions;
}

}  // namespace

int provoke_command(const Options& options) {
  const std::vector<Condition> conditions = conditions_from(options);
  const Suite suite = suite_from(options);
  const auto provoke = [&](const std::string& name) { return provoke_case(suite, name, conditions); };
  return conclude(options, work_through(options, cases_from(options, suite), provoke));
}

}  // namespace tracegold
