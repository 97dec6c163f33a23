#include "authoring/provoke/provoke.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "base/text/quoting.hpp"
#include "base/text/strings.hpp"
#include "run/conditions/disturbance.hpp"
#include "run/process/supervision.hpp"
#include "run/run_case.hpp"

namespace tracegold {
namespace {

bool is_fault(const Finding& finding) { return finding.severity == Severity::error || finding.pinned; }

// It names every rule that the output needs, so that following any one finding gives a case that passes.
std::string how_to_pin(const Finding& finding, const Findings& all, const Case& test, Condition condition) {
  const bool needs_script = finding.rule == Rule::condition_duration && !is_of_clocks(condition) && !test.scripted;
  const std::string key =
      fmt::format(R"("under": "{}"{})", name_of(condition), needs_script ? R"(, "clocks": "scripted")" : "");
  if (!can_pin(finding.rule)) return fmt::format("To keep it under test, give a case {}.", key);
  std::set<std::string> rules{in_quotes(id_of(finding.rule))};
  for (const Finding& other : all) {
    if (other.file == finding.file && is_fault(other) && can_pin(other.rule))
      rules.insert(in_quotes(id_of(other.rule)));
  }
  const auto glob = std::ranges::find_if(test.outputs, [&](const Output& output) {
    return stands_for_many(output) && matches_glob(output.name, finding.file);
  });
  return fmt::format(R"(To pin it, give a case {}, and its output {} "must_flag": [{}].)", key,
                     in_quotes(glob == test.outputs.end() ? finding.file : glob->name),
                     join({rules.begin(), rules.end()}, ", "));
}

ConditionResult sum_up(Condition condition, const Findings& findings, bool reached) {
  ConditionResult summary{name_of(condition), reached ? Reaction::passed : Reaction::unreached};
  std::set<std::string> rules;
  for (const Finding& finding : findings) {
    if (is_fault(finding)) rules.insert(id_of(finding.rule));
  }
  summary.rules.assign(rules.begin(), rules.end());
  if (!rules.empty()) summary.reaction = has_error(findings) ? Reaction::failed : Reaction::pinned;
  if (std::ranges::any_of(findings, is_refusal)) summary.reaction = Reaction::broken;
  return summary;
}

void try_condition(const Suite& suite, const Case& test, Condition condition, Baseline& baseline, Result& result) {
  std::optional<Scenario> scenario;
  Disturbed disturbed;
  Findings findings;
  attempt(findings, "", [&] { disturbed = run_disturbed(suite, test, scenario, condition, baseline); });
  std::erase_if(disturbed.findings, [&](const Finding& finding) { return is_shown_by(baseline, finding); });
  append(findings, std::move(disturbed.findings));
  append(findings, std::move(disturbed.changes));
  // The undisturbed run has shown that the case is sound, so it is the output that lacks what the case names.
  for (Finding& finding : findings) {
    if (finding.rule == Rule::case_selector) finding.rule = Rule::condition_shape;
  }
  ConditionResult& summary = result.conditions.emplace_back(sum_up(condition, findings, disturbed.reached));
  if (has_moment(condition)) summary.struck = baseline.moment.where;
  for (Finding& finding : findings) {
    finding.condition = summary.condition;
    if (finding.rule == Rule::condition_unreached || is_refusal(finding)) continue;
    finding.message += fmt::format("\n{}", story_of(condition));
    if (!summary.struck.empty()) finding.message += fmt::format(" It happened {}.", summary.struck);
    if (finding.severity == Severity::error) finding.message += "\n" + how_to_pin(finding, findings, test, condition);
  }
  if (summary.reaction == Reaction::failed) summary.kept_in = scenario->keep();
  if (result.inspections.empty()) result.inspections = std::move(disturbed.inspections);
  append(result.findings, std::move(findings));
}

// A locale and a time zone need no script, so they are still tried where the clocks cannot be scripted.
Baseline find_baseline(const Suite& suite, const Case& test, std::optional<Scenario>& scenario, bool needs_script,
                       Findings& findings) {
  try {
    return run_undisturbed(suite, test, *scenario, true);
  } catch (const Stop& stop) {
    if (stop.finding().rule != Rule::scenario_unscripted || test.scripted) throw;
    if (needs_script) findings.push_back(stop.finding());
  }
  return run_undisturbed(suite, test, scenario.emplace(suite, test), false);
}

// Returns whether there is anything to set a disturbed run against.
bool accept_baseline(const Baseline& baseline, Result& result) {
  bool usable = true;
  for (const Finding& finding : baseline.findings) {
    if (is_refusal(finding) || finding.rule == Rule::scenario_no_output) {
      result.findings.push_back(finding);
      usable = false;
    } else if (finding.severity == Severity::error) {
      result.findings.push_back(finding);
      result.findings.back().severity = Severity::warning;
      result.findings.back().message += "\nThe undisturbed run shows this, so it is held against no condition.";
    }
  }
  return usable;
}

}  // namespace

Result provoke_case(const Suite& suite, const std::string& name, const std::vector<Condition>& conditions) {
  std::string verb = "provoke";
  for (const Condition condition : conditions) {
    if (conditions.size() < condition_names().size()) verb += " --under " + name_of(condition);
  }
  const auto provoke = [&](const Case& test, std::optional<Scenario>& scenario, Result& result) {
    if (test.commands.empty()) {
      result.skip_reason = R"(It has no "run", so there is nothing to provoke.)";
      return;
    }
    const bool of_clocks = std::ranges::any_of(conditions, is_of_clocks);
    Baseline baseline = find_baseline(suite, test, scenario, of_clocks, result.findings);
    if (!accept_baseline(baseline, result)) return;
    for (const Condition condition : conditions) {
      if (was_interrupted()) return;
      if (is_of_clocks(condition) && !baseline.scripted) {
        result.conditions.push_back({name_of(condition), Reaction::broken, {id_of(Rule::scenario_unscripted)}});
      } else {
        try_condition(suite, test, condition, baseline, result);
      }
    }
    if (of_clocks &&
        std::cmp_equal(std::ranges::count(result.conditions, Reaction::unreached, &ConditionResult::reaction),
                       conditions.size())) {
      result.skip_reason = "No condition reached the profiler.";
    }
  };
  return with_case(suite, name, provoke, verb);
}

}  // namespace tracegold
