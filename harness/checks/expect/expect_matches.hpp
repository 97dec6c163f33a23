// The events or rows that an expectation is about, as they are found, and what is expected of both: number and bounds.
#pragma once

#include <string>
#include <vector>

#include "checks/expect/expect.hpp"

namespace tracegold {

class Matches {
 public:
  Matches(const MatchExpectation& wanted, const RuleContext& context) : wanted_(wanted), context_(context) {}

  [[nodiscard]] bool is_meant(const std::string& name) const;
  // As is_meant, for a name that the output has. It may be suggested where nothing matches.
  bool offer(const std::string& name);

  // The first place is that of the finding.
  void add(const Place& place, size_t times = 1);
  [[nodiscard]] size_t count() const { return found_; }

  // A bound without a unit is in `unit`. `said` starts the message, as in "It lasts 3 ms".
  void check_bounds(Interval value, Unit unit, const std::string& said, const Place& place);
  void add_out_of_bounds(const Place& place, const std::string& why);

  void report(Findings& findings) const;

 private:
  void check_count(Findings& findings) const;

  const MatchExpectation& wanted_;
  const RuleContext& context_;
  size_t found_ = 0;
  Place first_;
  std::vector<std::string> names_;
  Instances out_of_bounds_;
};

Findings check_expected_events(const MatchExpectation& wanted, const Profile& profile, const RuleContext& context);
Findings check_expected_rows(const MatchExpectation& wanted, const Profile& profile, const RuleContext& context);

}  // namespace tracegold
