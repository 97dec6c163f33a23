#include "checks/expect/expect_line.hpp"

#include <fmt/format.h>

#include <limits>

#include "base/text/quoting.hpp"
#include "base/text/strings.hpp"

namespace tracegold {

void check_lines(const LineExpectation& wanted, std::string_view text, Verdict& verdict) {
  std::vector<std::string_view> lines = split(text, '\n');
  if (!lines.empty() && lines.back().empty()) lines.pop_back();
  ++verdict.looked_at["expect"];
  const size_t least = wanted.at_least.value_or(wanted.at_most ? 0 : 1);
  const size_t most = wanted.at_most.value_or(std::numeric_limits<size_t>::max());
  size_t found = 0;
  std::uint32_t first = 0;
  for (std::uint32_t i = 0; i < lines.size(); ++i) {
    if (wanted.pattern.found_in(lines[i]) && found++ == 0) first = i + 1;
  }
  if (found >= least && found <= most) return;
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
  verdict.findings.push_back(std::move(finding));
}

}  // namespace tracegold
