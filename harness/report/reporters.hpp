// Finished results as text. A reporter is a function; users' text stays text in each of them.
#pragma once

#include <span>
#include <string>

#include "base/findings/report.hpp"
#include "model/tree/value.hpp"

namespace tracegold {

struct TerminalStyle {
  bool colour = false;
  bool detailed = false;  // dialects, assumptions, coverage and pinned findings
};

std::string terminal_result(const Result& result, const TerminalStyle& style);
std::string terminal_summary(const Report& report);
// For `review`: one change with the findings that explain it, and the lines of a unified diff.
std::string terminal_offer(const Result& result, const Change& change, const TerminalStyle& style);
std::string terminal_changed_lines(std::span<const std::string> lines, const TerminalStyle& style);
// Empty unless cases were provoked.
std::string condition_table(const Report& report);

// Safe to print: it can neither act on a terminal nor pass for a command to a CI runner.
std::string for_terminal(std::string_view text);

std::string json_report(const Report& report);

// For `show`, `list` and `explain`: a report without findings that has the listing under that key.
std::string json_listing(std::string_view key, Value listing);

std::string junit_report(const Report& report);
std::string html_report(const Report& report);

// Workflow commands for GitHub Actions. Paths are made relative to `workspace`.
std::string github_annotations(const Report& report, const std::string& workspace);

}  // namespace tracegold
