// expect.line: a line of the output, as it was printed, matches an expression.
#pragma once

#include <optional>
#include <string_view>

#include "base/text/pattern.hpp"
#include "checks/rule.hpp"

namespace tracegold {

struct LineExpectation {
  Pattern pattern;                 // for any part of a line
  std::optional<size_t> at_least;  // with neither, at least one
  std::optional<size_t> at_most;
  std::uint32_t line = 0;  // in the case file
};

void check_lines(const LineExpectation& wanted, std::string_view text, Verdict& verdict);

}  // namespace tracegold
