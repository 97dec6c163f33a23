#include "checks/expect/expect.hpp"

#include "checks/expect/expect_matches.hpp"

namespace tracegold {

void check_matches(const MatchExpectation& expectation, const Profile& profile, const RuleContext& context,
                   Verdict& verdict) {
  Findings findings = expectation.target == MatchExpectation::Target::row
                          ? check_expected_rows(expectation, profile, context)
                          : check_expected_events(expectation, profile, context);
  for (Finding& finding : findings) finding.stated_line = expectation.line;
  append(verdict.findings, std::move(findings), profile.file);
  ++verdict.looked_at["expect"];
}

}  // namespace tracegold
