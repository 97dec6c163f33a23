// Every finding that tracegold can make. `explain` and docs/rules.md are both made from this list.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tracegold {

struct RuleEntry {
  std::string_view id;
  std::string_view meaning;
  std::string_view fix;
  std::string_view quiet_on;    // what looks like it and is healthy
  std::string_view real_bug;    // a fault of this kind in a real profiler
  std::string_view thresholds;  // their names, parted by blanks
};

std::span<const RuleEntry> catalogue();
const RuleEntry* find_rule(std::string_view id);
std::vector<std::string> rule_ids();

// `pattern` is an id, or a family such as "agree.*".
bool names_rule(std::string_view pattern, std::string_view id);

// A case cannot switch off a finding after which nothing else could be checked.
bool can_switch_off(std::string_view id);
bool can_pin(std::string_view id);

// Throws std::invalid_argument unless `pattern` names a rule and `allowed` holds for one that it names.
void validate_rule_pattern(std::string_view pattern, bool (*allowed)(std::string_view));

}  // namespace tracegold
