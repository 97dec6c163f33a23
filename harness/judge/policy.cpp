#include "judge/policy.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text/quoting.hpp"
#include "base/text/strings.hpp"
#include "judge/scripting_doubt.hpp"
#include "suite/suite.hpp"

namespace tracegold {
namespace {

// Whether the findings that would meet the pin can come only from a known run.
bool needs_run(const Pin& pin, const Output& output) {
  const auto is_about_run = [](const Expectation& expectation) { return needs_run(expectation); };
  return std::ranges::any_of(pin.rules, [&](Rule rule) {
    if (rule == Rule::expect_bounds || rule == Rule::expect_holds)
      return std::ranges::any_of(output.expectations, is_about_run);
    return rule == Rule::clock_mixed || rule == Rule::stack_session || rule == Rule::condition_duration ||
           rule == Rule::condition_shape;
  });
}

Finding list_what_needs_run(const Case& test) {
  std::string message =
      "These outputs come with no record of their run, so this was not checked:\n"
      "- that the scenario finished, and that the times lie within the run";
  if (test.under) message += fmt::format("\n- what {} changes against an undisturbed run", name_of(*test.under));
  const auto list = [&](const std::vector<Expectation>& expectations, const std::string& output) {
    for (const Expectation& expectation : expectations) {
      if (!needs_run(expectation)) continue;
      message += std::holds_alternative<QueryExpectation>(expectation)
                     ? fmt::format("\n- the query on line {}, as far as it needs run_ns()", line_of(expectation))
                     : fmt::format("\n- the bound \"run\" on {}, line {}", output, line_of(expectation));
    }
  };
  for (const Output& output : test.outputs) {
    list(output.expectations, output.name);
    for (const Pin& pin : output.must_flag) {
      if (needs_run(pin, output))
        message += fmt::format("\n- that {} must fire on {}", pin.statement.text(), output.name);
    }
  }
  list(test.expectations, "");
  return warning(Rule::check_partial, {"", test.run_line}, message);
}

Finding unmet_pin(const Pin& pin) {
  const std::string& rules = pin.statement.text();
  Finding finding = error_stated_at(
      pin.statement.line(), Rule::expect_must_flag,
      fmt::format("{} had to fire but did not. If the fault is mended, remove it from must_flag.", rules));
  finding.key = rules;
  return finding;
}

bool meets(const Finding& finding, const Pin& pin, const Output& output) {
  return pin.rules.contains(finding.rule) && concerns(finding, output);
}

// Whether it is about nothing but what the pin names.
bool stays_within(const Finding& finding, const Pin& pin) {
  const auto is_named = [&](const std::string& name) {
    return std::ranges::any_of(pin.names, [&](const Pattern& pattern) { return pattern.matches_all_of(name); });
  };
  return pin.names.empty() || (!finding.names.empty() && std::ranges::all_of(finding.names, is_named));
}

}  // namespace

void switch_off(const Output& output, std::span<Inspected> inspected, Findings& findings) {
  std::set<std::string> unread;
  for (Inspected& one : inspected) {
    if (one.inspection.dialect.empty()) unread.insert(one.inspection.file);
    if (!concerns({.file = one.inspection.file}, output)) continue;
    for (const Rule rule : output.off) one.inspection.coverage.erase(id_of(rule));
  }
  std::erase_if(findings, [&](const Finding& finding) {
    const auto is_off = [&](const Pin& off) { return off.rules.contains(finding.rule) && stays_within(finding, off); };
    return (output.off.contains(finding.rule) || std::ranges::any_of(output.off_for_names, is_off)) &&
           concerns(finding, output) && !unread.contains(finding.file);
  });
}

void mark_pinned(const Output& output, Findings& findings) {
  for (Finding& finding : findings) {
    if (std::ranges::none_of(output.must_flag, [&](const Pin& pin) { return meets(finding, pin, output); })) continue;
    if (std::ranges::none_of(output.must_flag, [&](const Pin& pin) {
          return meets(finding, pin, output) && stays_within(finding, pin);
        })) {
      finding.message +=
          finding.names.empty()
              ? "\nThe case pins this rule for some names, but this finding is about no event or row by name."
              : "\nThe case pins this rule for other names. It is now about: " +
                    abridge(join({finding.names.begin(), finding.names.end()}, ", "), kLongestListOfNames);
      continue;
    }
    finding.severity = Severity::warning;
    finding.pinned = true;
  }
}

void apply_policy(const Case& test, const RunOutputs& run, std::span<Inspected> inspected, Findings& findings) {
  for (const Output& output : test.outputs) switch_off(output, inspected, findings);
  // The fault of a glob is still there while any of its files shows it.
  for (const Output& output : test.outputs) {
    mark_pinned(output, findings);
    for (const Pin& pin : output.must_flag) {
      const bool fired =
          std::ranges::any_of(findings, [&](const Finding& finding) { return meets(finding, pin, output); });
      if (!fired && !(run.is_unknown && needs_run(pin, output))) append(findings, {unmet_pin(pin)}, output.name);
    }
  }
  admit_scripting(findings, run.facts.window);
  if (run.is_unknown) findings.push_back(list_what_needs_run(test));
}

}  // namespace tracegold
