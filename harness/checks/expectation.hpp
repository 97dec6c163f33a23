// An entry of a case's "expect": something that the scenario knows.
#pragma once

#include <variant>

#include "checks/expect/expect.hpp"
#include "checks/expect/expect_frame.hpp"
#include "checks/expect/expect_line.hpp"
#include "checks/sql/expectation.hpp"

namespace tracegold {

using Expectation = std::variant<MatchExpectation, FrameExpectation, LineExpectation, QueryExpectation>;

inline bool is_on_lines(const Expectation& expectation) { return std::holds_alternative<LineExpectation>(expectation); }
// In the case file.
std::uint32_t line_of(const Expectation& expectation);
// Whether a part of it can be judged only where the length of the run is known.
bool needs_run(const Expectation& expectation);
// Not so for a lone "at_least": 0.
bool can_fail(const Expectation& expectation);

// `text` is the output as it was printed. Queries are not answered here, since they share one database.
void check_expectation(const Expectation& expectation, const Profile& profile, std::string_view text,
                       const RuleContext& context, Verdict& verdict);

}  // namespace tracegold
