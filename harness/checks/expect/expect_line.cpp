#include "checks/expect/expect_line.hpp"

#include <fmt/format.h>

#include <limits>

#include "base/text/quoting.hpp"
#include "base/text/strings.hpp"

namespace tracegold {
namespace {

std::optional<Finding> check_line(const LineExpectation& wanted, const std::vector<std::string_view>& lines) {
  const size_t least = wanted.at_least.value_or(wanted.at_most ? 0 : 1);
  const size_t most = wanted.at_most.value_or(std::numeric_limits<size_t>::max());
  size_t found = 0;
  std::uint32_t first = 0;
  for (std::uint32_t i = 0; i < lines.size(); ++i) {
    if (wanted.pattern.found_in(lines[i]) && found++ == 0) first = i + 1;
  }
  if (found >= least && found <= most) return std::nullopt;
  const size_t bound = found < least ? least : most;
  const std::string_view side = found < least ? "at least " : "at most ";
  const std::string should =
      most == 0 ? "no line" : fmt::format("{}{}", least == most ? "" : side, counted(bound, "line"));
  Finding finding = error(
      Rule::expect_line, {"", first},
      fmt::format("{} should match {}, but matches {}.{}", in_quotes(wanted.pattern.expression()), should,
                  counted(found, "line"), found == 0 ? "" : "\nThe first is " + in_quotes(trim(lines[first - 1]))));
  finding.expected = should;
  finding.actual = std::to_string(found);
  finding.stated_line = wanted.line;
  return finding;
}

}  // namespace

void check_lines(std::span<const LineExpectation> expectations, std::string_view text, Verdict& verdict) {
  std::vector<std::string_view> lines = split(text, '\n');
  if (!lines.empty() && lines.back().empty()) lines.pop_back();
  for (const LineExpectation& expectation : expectations) {
    if (auto finding = check_line(expectation, lines)) verdict.findings.push_back(std::move(*finding));
    ++verdict.looked_at["expect"];
  }
}

}  // namespace tracegold
