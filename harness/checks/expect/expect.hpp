// expect.*: facts that the scenario knows, such as a call count or the length of a sleep.
#pragma once

#include <optional>
#include <string>

#include "base/text/pattern.hpp"
#include "checks/rule.hpp"

namespace tracegold {

struct Bound {
  Amount amount;
  bool is_run = false;  // the measured length of the run
};

struct MatchExpectation {
  enum class Target : std::uint8_t { event, category, row };
  Target target = Target::event;
  std::string name;                // compared byte for byte
  std::optional<Pattern> pattern;  // in its place, for the whole name
  std::optional<size_t> at_least;  // with neither, at least one
  std::optional<size_t> at_most;
  std::string inside;
  std::string column;  // what a row's bounds are on
  std::optional<Bound> min;
  std::optional<Bound> max;
  std::uint32_t line = 0;        // in the case file
  std::vector<Value> arguments;  // that an event must have to be meant, under their keys
};

void check_matches(const MatchExpectation& expectation, const Profile& profile, const RuleContext& context,
                   Verdict& verdict);

}  // namespace tracegold
