// Every finding that tracegold can make. `explain` and docs/rules.md are both made from this list.
#pragma once

#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/findings/rule_id.hpp"

namespace tracegold {

// Decides the exit status, and what a case may do about a rule.
enum class Category : std::uint8_t {
  fault,         // of one output; can be pinned or switched off
  disagreement,  // between two outputs; likewise
  unreadable,    // nothing else could be checked after it, so it can only be pinned
  expectation,   // can only be pinned
  difference,    // from a golden, which `update` accepts
  outcome,       // of a scenario, a pin or an audit
  broken_case,   // tracegold could not judge, because of the case file
  refusal,       // tracegold could not judge, for another reason
};

struct RuleEntry {
  Rule rule;
  std::string_view id;
  Category category;
  std::string_view meaning;
  std::string_view fix;
  std::string_view quiet_on;    // what looks like it and is healthy
  std::string_view real_bug;    // a fault of this kind in a real profiler
  std::string_view thresholds;  // their names, parted by blanks
};

std::span<const RuleEntry> catalogue();
const RuleEntry& entry_of(Rule rule);
inline std::string id_of(Rule rule) { return std::string(entry_of(rule).id); }
inline Category category_of(Rule rule) { return entry_of(rule).category; }
std::vector<std::string> rule_ids();

bool can_switch_off(Rule rule);
bool can_pin(Rule rule);

// `pattern` is what a user wrote: an id, or a family such as "agree.*".
std::set<Rule> rules_named(std::string_view pattern);
// Those of them that are allowed. Throws std::invalid_argument where there is none.
std::set<Rule> select_rules(std::string_view pattern, bool (*allowed)(Rule));

}  // namespace tracegold
