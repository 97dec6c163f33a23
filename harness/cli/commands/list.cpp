// `tracegold list`: the selected cases. ctest finds its tests with it.
#include <fmt/format.h>

#include <algorithm>

#include "base/text/strings.hpp"
#include "cli/commands.hpp"
#include "cli/delivery.hpp"
#include "cli/settings.hpp"
#include "judge/judge.hpp"
#include "report/progress.hpp"
#include "report/reporters.hpp"

namespace tracegold {

int list_command(const Options& options) {
  const Suite suite = suite_from(options);
  const std::vector<std::string> names = cases_from(options, suite);
  const size_t width = std::ranges::max(names, {}, &std::string::size).size();
  Value listing = make_array();
  std::string text;
  Findings broken;
  for (const std::string& name : names) {
    std::string description = options.names_only ? "" : "(broken)";
    Findings findings;
    if (!options.names_only)
      attempt(findings, "",
              [&] { description = read_case(suite.cases() / name, name, suite.limits, suite.variant).description; });
    attribute_to_case(findings, suite, name);
    append(broken, std::move(findings));
    text.append(replace_all(for_terminal(trim(fmt::format("{:{}}  {}", name, width, description))), "\n", " "))
        .append("\n");
    Value& entry = listing.items.emplace_back(make_object());
    add(entry, "name", make_string(name));
    add(entry, "description", make_string(description));
  }
  if (options.format == "text") print(text);
  if (!broken.empty()) return conclude_early(options, std::move(broken));
  if (options.format == "json") print(json_listing("cases", std::move(listing)));
  return 0;
}

}  // namespace tracegold
