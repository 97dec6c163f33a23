// `tracegold audit`: which planted faults each case would miss.
#include "authoring/audit/audit.hpp"

#include "cli/commands.hpp"
#include "cli/delivery.hpp"
#include "cli/settings.hpp"

namespace tracegold {

int audit_command(const Options& options) {
  const Suite suite = suite_from(options);
  const auto audit = [&](const std::string& name) { return audit_case(suite, name); };
  return conclude(options, work_through(options, cases_from(options, suite), audit));
}

}  // namespace tracegold
