#include "run/conditions/disturbance.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "base/text/strings.hpp"
#include "input/dialects/load.hpp"
#include "judge/checking.hpp"
#include "judge/many_files.hpp"
#include "judge/policy.hpp"
#include "model/context.hpp"
#include "run/conditions/surroundings.hpp"

namespace tracegold {
namespace {

bool pins(const Output& output, Rule rule) {
  return std::ranges::any_of(output.must_flag, [&](const Pin& pin) { return pin.rules.contains(rule); });
}

bool is_new_fault(const Finding& finding, const Baseline& baseline) {
  return (finding.severity == Severity::error || finding.pinned) && !is_shown_by(baseline, finding);
}

// What the case pins is marked so, but need not fire.
Disturbed check_without_goldens(const Suite& suite, const Case& test, const Scenario& scenario, bool suspended) {
  RunOutputs run = scenario.outputs();
  run.facts.suspended = suspended;
  std::vector<Output> outputs = each_file(test.outputs, run);
  for (Output& output : outputs) output.golden = GoldenKind::none;
  std::vector<Inspected> inspected = inspect_each(outputs, run);
  Disturbed checked{check_outputs(test, outputs, inspected, run, suite.limits)};
  std::erase_if(checked.findings, [](const Finding& finding) { return finding.rule == Rule::expect_must_flag; });
  for (Inspected& output : inspected) checked.inspections.push_back(std::move(output.inspection));
  return checked;
}

std::vector<Look> look_at_outputs(const Suite& suite, const Case& test, const Scenario& scenario,
                                  std::vector<Profile>* profiles = nullptr) {
  std::vector<Look> looks;
  for (Output output : each_file(test.outputs, scenario.outputs())) {
    Look& look = looks.emplace_back();
    output.golden = GoldenKind::shape;

    Findings unreadable;  // judging says so
    attempt(unreadable, "", [&] {
      const Profile profile =
          load_profile(scenario.open_output(output.name), output.declaration, {.all_arguments = true});
      if (profiles != nullptr) profiles->push_back(profile);
      look.durations = durations_of(profile);
      if (profile.roles.shape.unstable.empty()) look.shape = form_of(profile, output, suite.limits);
    });
  }
  return looks;
}

void run(const Case& test, Scenario& scenario, Staging staging) {
  scenario.run(std::ranges::count(test.outputs, kStandardOutput, &Output::name) > 0, std::move(staging));
}

Staging quiet_staging(bool scripted) { return {scripted ? std::optional(quiet_script()) : std::nullopt}; }

void check_shape(const Baseline& baseline, size_t index, const Output& output, const Look& look, bool suspended,
                 Verdict& verdict) {
  const auto differences_in = [&](const Look& other) {
    const std::optional<Form>& first = baseline.runs[0][index].shape;
    return first && other.shape ? compare_forms(*first, *other.shape, output.leeway) : Findings{};
  };
  Instances changes;
  for (const Finding& difference : differences_in(look))
    changes.add([&] { return Example{{}, fmt::format("{}: {}", difference.place.path, difference.message)}; });
  // A case may have no golden because its shape is racy. A suspension may lift a row into a table of the top ten.
  const bool certain =
      output.golden != GoldenKind::none && differences_in(baseline.runs.back()[index]).empty() &&
      !(suspended && std::ranges::none_of(look.durations, [](const auto& entry) { return entry.second[0].of_span; }));
  changes.report(verdict.findings, Rule::condition_shape, certain ? Severity::error : Severity::warning,
                 "Apart from its times, the output is not that of the undisturbed run.");
}

// One cause gives one finding: a rule's if there is one, else the durations', else the shape's. A pin always counts.
Findings compare(const std::vector<Output>& outputs, const Baseline& baseline, const std::vector<Look>& looks,
                 bool suspended, Disturbed& disturbed) {
  Findings changes;
  for (size_t i = 0; i < looks.size(); ++i) {
    const Output& output = outputs[i];
    Verdict verdict;
    std::vector<const Durations*> undisturbed;
    for (const std::vector<Look>& earlier : baseline.runs) undisturbed.push_back(&earlier[i].durations);
    if (baseline.scripted) check_durations(undisturbed, looks[i].durations, suspended ? kSuspension : Time{}, verdict);
    check_shape(baseline, i, output, looks[i], suspended, verdict);
    std::erase_if(verdict.findings, [&](const Finding& finding) { return output.off.contains(finding.rule); });
    disturbed.inspections[i].coverage.merge(verdict.looked_at);
    bool explained = std::ranges::any_of(disturbed.findings, [&](const Finding& finding) {
      return concerns(finding, output) && is_new_fault(finding, baseline);
    });
    for (Finding& finding : verdict.findings) {
      if (!std::exchange(explained, true) || pins(output, finding.rule))
        append(changes, {std::move(finding)}, output.name);
    }
    mark_pinned(output, changes);
  }
  return changes;
}

// Empty where the condition reached the scenario.
std::string why_unreached(Condition condition, const Scenario& scenario,
                          const std::optional<Surroundings>& surroundings) {
  if (surroundings) {
    if (!surroundings->went_unused()) return "";
    return condition == Condition::comma_locale
               ? R"(No process took on the locale. A scenario does so with setlocale(LC_ALL, ""), as many applications do.)"
               : "No process asked the C library for the time zone.";
  }
  std::array<std::uint64_t, 2> reads{};
  for (const auto& of_clock : scenario.clock_log()->reads) reads = {reads[0] + of_clock[0], reads[1] + of_clock[1]};
  if (reads[0] + reads[1] == 0) return "The scenario read no clock.";
  if (!has_moment(condition) || (reads[0] > 0 && reads[1] > 0)) return "";
  return fmt::format("The scenario read no clock {} it struck.", reads[0] == 0 ? "before" : "after");
}

void mark_unreached(const Case& test, Condition condition, std::string_view why, Disturbed& disturbed) {
  disturbed.reached = false;
  disturbed.changes.push_back(warning(Rule::condition_unreached, {"", test.run_line},
                                      fmt::format("{} never reached the profiler. {}", name_of(condition), why)));
}

bool has_fault(const Disturbed& disturbed, const Baseline& baseline) {
  const auto is_new = [&](const Finding& finding) { return is_new_fault(finding, baseline); };
  return std::ranges::any_of(disturbed.findings, is_new) || std::ranges::any_of(disturbed.changes, is_new);
}

Disturbed run_once(const Suite& suite, const Case& test, Scenario& scenario, Condition condition, Baseline& baseline,
                   std::vector<Profile>& profiles) {
  Staging staging;
  if (baseline.scripted) staging.script = script_for(condition, baseline.moment.at_ns);
  std::optional<Surroundings> surroundings;
  if (!is_of_clocks(condition)) staging.environment = surroundings.emplace(suite, condition).environment();
  run(test, scenario, std::move(staging));
  const bool suspended = condition == Condition::suspend;
  if (suspended) scenario.set_window(with_suspension(*scenario.window()));

  const std::vector<Output> outputs = each_file(test.outputs, scenario.outputs());
  Disturbed disturbed = check_without_goldens(suite, test, scenario, suspended);
  const std::vector<Look> looks = look_at_outputs(suite, test, scenario, &profiles);
  disturbed.changes = compare(outputs, baseline, looks, suspended, disturbed);
  if (has_error(disturbed.changes) && baseline.runs.size() == 1) {
    Scenario again(suite, test);
    run(test, again, quiet_staging(baseline.scripted));
    baseline.runs.push_back(look_at_outputs(suite, test, again));
    disturbed.changes = compare(outputs, baseline, looks, suspended, disturbed);
  }
  for (const Profile& profile : profiles) add_contexts(disturbed.changes, profile);
  if (const std::string why = why_unreached(condition, scenario, surroundings); !why.empty())
    mark_unreached(test, condition, why, disturbed);
  return disturbed;
}

}  // namespace

bool is_shown_by(const Baseline& baseline, const Finding& finding) {
  return std::ranges::any_of(baseline.findings, [&](const Finding& known) {
    const bool same_output =
        known.file == finding.file || std::ranges::any_of(baseline.globs, [&](const std::string& glob) {
          return matches_glob(glob, known.file) && matches_glob(glob, finding.file);
        });
    // Each expectation is a fault of its own.
    return known.rule == finding.rule && same_output && known.stated_line == finding.stated_line &&
           known.severity <= finding.severity;
  });
}

Baseline run_undisturbed(const Suite& suite, const Case& test, Scenario& scenario, bool scripted) {
  run(test, scenario, quiet_staging(scripted));
  Baseline baseline{.scripted = scripted, .findings = check_without_goldens(suite, test, scenario, false).findings};
  for (const Output& output : test.outputs) {
    if (stands_for_many(output)) baseline.globs.push_back(output.name);
  }
  std::vector<Profile> profiles;
  baseline.runs.push_back(look_at_outputs(suite, test, scenario, &profiles));
  if (scripted) baseline.moment = choose_moment(profiles, quiet_script(), *scenario.clock_log());
  return baseline;
}

Disturbed run_disturbed(const Suite& suite, const Case& test, std::optional<Scenario>& scenario, Condition condition,
                        Baseline& baseline) {
  constexpr int kMostTries = 3;
  for (int tries = 1;; ++tries) {
    std::vector<Profile> profiles;
    Disturbed disturbed = run_once(suite, test, scenario.emplace(suite, test), condition, baseline, profiles);
    // Two undisturbed runs of a racy scenario may agree by chance, so a change of shape has to recur.
    const auto is_new_shape = [](const Finding& finding) {
      return finding.rule == Rule::condition_shape && finding.severity == Severity::error;
    };
    if (tries < kMostTries && std::ranges::any_of(disturbed.changes, is_new_shape)) continue;
    if (!has_moment(condition) || !disturbed.reached || has_fault(disturbed, baseline)) return disturbed;
    const ClockScript script = script_for(condition, baseline.moment.at_ns);
    if (!has_missed(baseline.moment, profiles, script, *scenario->clock_log())) return disturbed;
    if (tries == kMostTries) {
      mark_unreached(test, condition, "The scenario's times do not repeat, so it fell outside the recorded spans.",
                     disturbed);
      return disturbed;
    }
    baseline.moment = choose_moment(profiles, script, *scenario->clock_log());
  }
}

void run_under_own_condition(const Suite& suite, const Case& test, std::optional<Scenario>& scenario) {
  Baseline baseline = run_undisturbed(suite, test, *scenario, test.scripted || is_of_clocks(*test.under));
  Findings changes = run_disturbed(suite, test, scenario, *test.under, baseline).changes;
  scenario->set_findings(std::move(changes));
}

}  // namespace tracegold
