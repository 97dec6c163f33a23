#include "judge/unknown_run.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text/strings.hpp"

namespace tracegold {
namespace {

// Every bound of an Output, which may be const.
template <class AnyOutput>
auto bounds_of(AnyOutput& output) {
  std::vector<decltype(&output.expectations.front().min)> bounds;
  for (auto& event : output.expectations) bounds.insert(bounds.end(), {&event.min, &event.max});
  for (auto& frame : output.frame_expectations) bounds.insert(bounds.end(), {&frame.weight, &frame.min, &frame.max});
  return bounds;
}

bool is_run_bound(const std::optional<Bound>* bound) { return *bound && (*bound)->is_run; }

bool has_run_bound(const Output& output) { return std::ranges::any_of(bounds_of(output), is_run_bound); }

bool needs_run(const Pin& pin, const Output& output) {
  return std::ranges::any_of(pin.rules, [&](Rule rule) {
    return rule == Rule::clock_mixed || rule == Rule::stack_session ||
           (rule == Rule::expect_bounds && has_run_bound(output));
  });
}

void drop_queries_of_run(std::vector<QueryExpectation>& expectations, std::string& message) {
  std::erase_if(expectations, [&](const QueryExpectation& expectation) {
    const bool asks = contains(lower_case(expectation.each + " " + expectation.holds), "run_ns");
    if (asks) message += fmt::format("\n- the query on line {}, which needs run_ns()", expectation.line);
    return asks;
  });
}

Case without_run(Case test, Findings& findings) {
  std::string message =
      "These outputs come with no record of their run, so this was not checked:\n"
      "- that the scenario finished, and that the times lie within the run";
  if (test.under) message += fmt::format("\n- what {} changes against an undisturbed run", name_of(*test.under));
  for (Output& output : test.outputs) {
    if (has_run_bound(output)) message += fmt::format("\n- the bound \"run\" on {}", output.name);
    for (const Pin& pin : output.must_flag) {
      if (needs_run(pin, output))
        message += fmt::format("\n- that {} must fire on {}", pin.statement.text(), output.name);
    }
    for (std::optional<Bound>* bound : bounds_of(output)) {
      if (is_run_bound(bound)) bound->reset();
    }
    drop_queries_of_run(output.query_expectations, message);
  }
  drop_queries_of_run(test.query_expectations, message);
  findings.push_back(warning(Rule::check_partial, {"", test.run_line}, message));
  return test;
}

void excuse_pins_without_run(const Case& test, Findings& findings) {
  for (const Output& output : test.outputs) {
    for (const Pin& pin : output.must_flag) {
      if (!needs_run(pin, output)) continue;
      std::erase_if(findings, [&](const Finding& finding) {
        return finding.rule == Rule::expect_must_flag && finding.stated_line == pin.statement.line() &&
               concerns(finding, output) && finding.key == pin.statement.text();
      });
    }
  }
}

}  // namespace

Judgement judge_without_run(const Suite& suite, const Case& test, const Scenario& scenario, Purpose purpose) {
  Findings unchecked;
  Judgement judgement = judge(suite, without_run(test, unchecked), scenario, purpose);
  excuse_pins_without_run(test, judgement.findings);
  append(judgement.findings, std::move(unchecked));
  return judgement;
}

}  // namespace tracegold
