#include "run/run_case.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <future>
#include <mutex>

#include "base/text/quoting.hpp"
#include "base/text/strings.hpp"
#include "golden/store/golden_change.hpp"
#include "run/conditions/disturbance.hpp"
#include "run/kept/artifact.hpp"
#include "run/pooling.hpp"
#include "run/process/supervision.hpp"
#include "suite/command_line.hpp"

namespace tracegold {
namespace {

using CaseWork = std::function<void(const Case&, std::optional<Scenario>&, Result&)>;

std::string command_on_case(const Suite& suite, std::string_view verb, const std::string& name, const Artifact* from) {
  const bool is_given = from != nullptr && from->folder != suite.cases() / name;
  return command_for(suite, is_given ? verb_from(verb, from->folder) : std::string(verb), name);
}

// What to do about the goldens of a case that did not pass. `update` writes none for a case that shows a fault.
void advise_on_goldens(const Suite& suite, const Artifact* from, Result& result) {
  if (result.rerun.empty() || !has_error(result.findings)) return;
  if (!result.kept_in.empty() || (from != nullptr && from->folder != suite.cases() / result.name))
    result.on_artifact = {command_on_artifact(suite, "run", result.name)};
  const auto is_mended_by_update = [](const Finding& finding) {
    return finding.severity == Severity::warning || is_difference(finding);
  };
  if (std::ranges::all_of(result.findings, is_mended_by_update)) {
    result.accept = command_on_case(suite, "update", result.name, from);
    if (!result.on_artifact.empty()) result.on_artifact.push_back(command_on_artifact(suite, "update", result.name));
  } else if (status_of(result) == Status::failed) {
    result.notes.emplace_back("Regenerating the golden will not mend this.");
  }
}

std::string offer_of_review(const Suite& suite, const std::string& name) {
  return "To accept the changes one by one: " + command_for(suite, "review", name);
}

// For a case whose next run would differ again.
void withdraw_offers_to_accept(const Suite& suite, Result& result, const Finding& why) {
  if (Findings no_record; !result.kept_in.empty())
    attempt(no_record, "", [&] { mark_flaky(result.kept_in, why, suite.limits); });
  result.accept.clear();
  result.on_artifact.resize(std::min<size_t>(result.on_artifact.size(), 1));
  std::erase(result.notes, offer_of_review(suite, result.name));
}

// The values that an exact golden did not expect. Where two runs have different ones, the output itself varies.
std::vector<std::optional<std::string>> unexpected_values(const Result& result) {
  std::vector<std::optional<std::string>> values;
  for (const Finding& finding : result.findings) {
    if (finding.rule == Rule::diff_value && !finding.stated_in.ends_with(".shape")) values.push_back(finding.actual);
  }
  return values;
}

// `kept` is called where the scratch folder stays.
Result work_on_case(const Suite& suite, const std::string& name, const Artifact* from, const CaseWork& then,
                    const CaseWork& kept, std::string_view verb) {
  const auto began = std::chrono::steady_clock::now();
  Result result{.name = name, .is_case = true};
  std::optional<Case> test;
  std::optional<Scenario> scenario;
  attempt(result.findings, "", [&] {
    test = read_case(suite.folder_of(name), name, suite.limits, suite.variant);
    result.description = test->description;
    if (from != nullptr) {
      scenario.emplace(suite, *test, *from);
    } else {
      result.skip_reason = scenario.emplace(suite, *test).unmet_requirement();
    }
    if (!result.skip_reason.empty()) {
      scenario.reset();
      if (suite.no_skip)
        throw Stop(error(Rule::scenario_skipped, {},
                         "The case cannot run here, and skips are not allowed. " + result.skip_reason));
      return;
    }
    then(*test, scenario, result);
  });
  if (has_error(result.findings) && !was_interrupted()) {
    if (scenario) result.kept_in = scenario->keep();
    if (Findings problems;
        kept && !result.kept_in.empty() && !attempt(problems, "", [&] { kept(*test, scenario, result); }))
      result.notes.push_back("The kept folder is not complete. " + problems[0].message);
  }
  const bool fails_on_warning = suite.strict && !std::ranges::all_of(result.findings, &Finding::pinned);
  if ((has_error(result.findings) || fails_on_warning) && !was_interrupted())
    result.rerun = command_on_case(suite, verb, name, from);
  attribute_to_case(result.findings, suite, name);
  result.took = kNanosecond * std::chrono::nanoseconds(std::chrono::steady_clock::now() - began).count();
  return result;
}

void record_run(const Suite& suite, const Scenario& scenario, bool has_finished, const std::vector<Golden>& drafted,
                Result& result) {
  RunRecord record = scenario.begin_record();
  if (!has_finished) {
    record.findings = result.findings;
    record.window.reset();
  }
  write_record(scenario.directory(), record);
  Suite inside = suite;
  inside.root = scenario.directory() / kRecordFolder;
  write_goldens(inside, result.name, drafted);
  if (!drafted.empty()) result.notes.push_back(offer_of_review(suite, result.name));
}

// Returns whether the folder has outputs to judge.
bool accept_folder(const Suite& suite, const Case& test, const Artifact& from, Result& result) {
  // A test of the user's own has its case file with its outputs.
  if (from.folder != test.folder && !suite.carried.contains(test.name))
    result.notes.push_back(fmt::format("Outputs taken from {}.", shown_path(from.folder)));
  if (!from.record) return true;
  if (from.record->condition != (test.under ? name_of(*test.under) : ""))
    throw Stop(Rule::usage_invalid, {}, "The case has another \"under\" than when this folder was kept. Run it again.");
  if (!from.record->variant.empty() && from.record->variant != suite.variant) {
    throw Stop(Rule::usage_invalid, {},
               fmt::format("These outputs are of another variant. Judge them with --variant {}.",
                           shell_word(from.record->variant)));
  }
  if (!from.record->window) result.findings = from.record->findings;
  return from.record->window.has_value();
}

// As `run` would report them, but a dry run does not fail on them.
Findings differences_as_warnings(const Judgement& judgement) {
  Findings findings = findings_of(judgement);
  std::erase_if(findings,
                [](const Finding& finding) { return !is_difference(finding) || finding.rule == Rule::diff_no_golden; });
  for (Finding& finding : findings) finding.severity = Severity::warning;
  return findings;
}

// The goldens that an update would write, with a change that is not yet made for each in `result`.
std::vector<Golden> propose(const Suite& suite, const Case& test, const RunOutputs& run, const Judgement& judgement,
                            Result& result) {
  Plan plan = plan_update(suite, test, run, judgement);
  result.findings = std::move(plan.findings);
  result.inspections = judgement.inspections;
  if (has_error(result.findings))
    result.notes.emplace_back("No golden of this case was written: that would make the fault the expected answer.");
  for (const Golden& golden : plan.goldens) {
    const std::filesystem::path path = suite.goldens() / test.name / golden.name;
    const char* written = std::filesystem::exists(path) ? "changed" : "added";
    result.changes.push_back({golden.removed ? "removed" : written, shown_path(path), false});
  }
  return std::move(plan.goldens);
}

void refuse_to_revert(const Suite& suite, const std::string& name, const Artifact& from,
                      const std::vector<Golden>& goldens) {
  for (const Golden& golden : goldens) {
    if (!is_newer_than(from, suite, name, golden)) continue;
    throw Stop(Rule::golden_unwritable, {},
               fmt::format("This golden has changed since these outputs were kept, so writing it could undo that. No "
                           "golden of the case was changed.\n"
                           "Take the outputs of a newer run, or look at each change with: {}",
                           command_on_case(suite, "review", name, &from)),
               shown_path(suite.goldens() / name / golden.name));
  }
}

// Findings explain a changed value. They do not show a new golden, a new mask or a new format.
void show_unexplained_changes(const Suite& suite, const std::vector<Golden>& goldens, Result& result) {
  constexpr size_t kMostLines = 20;
  for (size_t i = 0; i < goldens.size(); ++i) {
    const std::string& path = result.changes[i].path;
    if (std::ranges::count(result.findings, path, &Finding::stated_in) > 0) continue;
    std::vector<std::string> lines =
        changed_lines(stored_golden(path, suite.limits), text_of_golden(goldens[i], suite.limits), kMostLines);
    for (std::string& line : lines) line = abridge(line, kLongestShownLine);
    result.notes.push_back(fmt::format("{}:\n  {}", path, join(lines, "\n  ")));
  }
}

}  // namespace

Result with_case(const Suite& suite, const std::string& name, const CaseWork& then, std::string_view verb) {
  return work_on_case(suite, name, nullptr, then, nullptr, verb);
}

Result with_scenario(const Suite& suite, const std::string& name, const OutputsWork& then, std::string_view verb,
                     const Artifact* from) {
  std::string condition;
  bool has_finished = false;
  std::vector<Golden> drafted;
  const auto run = [&](const Case& test, std::optional<Scenario>& scenario, Result& result) {
    if (test.under) condition = name_of(*test.under);
    if (from != nullptr) {
      if (!accept_folder(suite, test, *from, result)) return;
    } else if (test.under) {
      run_under_own_condition(suite, test, scenario);
    } else {
      scenario->run(std::ranges::count(test.outputs, kStandardOutput, &Output::name) > 0);
    }
    has_finished = true;
    drafted = then(test, scenario->outputs(), result);
  };
  const auto record = [&](const Case&, std::optional<Scenario>& scenario, Result& result) {
    record_run(suite, *scenario, has_finished, drafted, result);
  };
  Result result = work_on_case(suite, name, from, run, record, verb);
  for (Finding& finding : result.findings) finding.condition = condition;
  return result;
}

Result run_case(const Suite& suite, const std::string& name, const Artifact* from) {
  const auto check = [&](const Case& test, const RunOutputs& run, Result& result) {
    Judgement judgement = judge(suite, test, run);
    if (const size_t runs = from == nullptr ? pool_while_in_doubt(suite, test, judgement) : 1; runs > 1)
      result.notes.push_back(fmt::format("The samples of {} runs were pooled.", runs));
    result.findings = findings_of(judgement);
    result.inspections = judgement.inspections;
    result.outdated_goldens = count_outdated(suite, judgement);
    const bool will_be_kept = from == nullptr && !run.scratch_name.empty() && has_error(result.findings);
    return will_be_kept && !has_fault_beyond_goldens(result.findings) ? plan_update(suite, test, run, judgement).goldens
                                                                      : std::vector<Golden>{};
  };
  Result result = with_scenario(suite, name, check, "run", from);
  advise_on_goldens(suite, from, result);
  return result;
}

Result repeat_case(const Suite& suite, const std::string& name, size_t times) {
  Result shown = run_case(suite, name);
  const auto first_values = unexpected_values(shown);
  bool values_vary = false;
  size_t runs = 1;
  size_t passes = status_of(shown) == Status::passed ? 1 : 0;
  for (; runs < times && !was_interrupted() && shown.skip_reason.empty() && status_of(shown) != Status::broken;
       ++runs) {
    Result next = run_case(suite, name);
    const bool passed = status_of(next) == Status::passed;
    values_vary = values_vary || (status_of(next) != Status::broken && !has_fault_beyond_goldens(next.findings) &&
                                  unexpected_values(next) != first_values);
    passes += passed ? 1 : 0;
    shown.took = next.took = shown.took + next.took;
    if (!passed && !has_error(shown.findings)) {
      shown = std::move(next);
    } else if (std::error_code ignored; !next.kept_in.empty()) {
      std::filesystem::remove_all(next.kept_in, ignored);  // the first failure is the one that is reported
    }
  }
  if (runs > 1) shown.notes.push_back(fmt::format("Passed {} of {} runs.", passes, runs));
  if (runs > 1 && !shown.rerun.empty()) shown.rerun = command_for(suite, fmt::format("run --repeat {}", times), name);
  const bool is_flaky = passes > 0 && passes < runs;
  if (values_vary && !shown.accept.empty()) {
    if (!is_flaky)
      withdraw_offers_to_accept(
          suite, shown,
          error(Rule::scenario_flaky, {}, "The case is flaky: its values differed between repeated runs."));
    shown.notes.emplace_back(
        R"(The values differ from run to run, so no exact golden can hold them. Give the output "golden": "shape" or )"
        R"("mask": ["WHAT VARIES"], or give the case "clocks": "scripted".)");
  }
  const auto is_of_order = [](const Finding& finding) {
    return finding.stated_in.ends_with(".shape") && finding.place.path.starts_with("track") &&
           (finding.rule == Rule::diff_moved || finding.rule == Rule::diff_count ||
            finding.rule == Rule::diff_missing || finding.rule == Rule::diff_extra);
  };
  if (is_flaky && std::ranges::any_of(shown.findings, is_of_order))
    shown.notes.emplace_back(
        R"(If threads or workers race, give the output "arrange": "counts", so that their order does not count.)");
  if (is_flaky) {
    Findings flaky{
        error(Rule::scenario_flaky, {},
              fmt::format("The case is flaky: it passed {} of {} runs. The first failure is shown.", passes, runs))};
    withdraw_offers_to_accept(suite, shown, flaky[0]);
    attribute_to_case(flaky, suite, name);
    append(shown.findings, std::move(flaky));
  }
  return shown;
}

Result update_case(const Suite& suite, const std::string& name, bool dry_run, const Artifact* from) {
  const auto renew = [&](const Case& test, const RunOutputs& run, Result& result) {
    Judgement judgement = judge(suite, test, run);
    if (from == nullptr) pool_for_goldens(suite, test, judgement);
    const std::vector<Golden> goldens = propose(suite, test, run, judgement, result);
    std::vector<Change> changes = std::exchange(result.changes, {});
    if (from != nullptr) refuse_to_revert(suite, name, *from, goldens);
    if (!dry_run) write_goldens(suite, name, goldens);
    for (Change& change : changes) change.made = !dry_run;
    result.changes = std::move(changes);
    if (dry_run && !goldens.empty()) {
      append(result.findings, differences_as_warnings(judgement));
      show_unexplained_changes(suite, goldens, result);
    }
    return std::vector<Golden>{};
  };
  return with_scenario(suite, name, renew, "run", from);
}

Result propose_goldens(const Suite& suite, const std::string& name, const Artifact& from,
                       std::vector<Golden>& goldens) {
  const auto offer = [&](const Case& test, const RunOutputs& run, Result& result) {
    const Judgement judgement = judge(suite, test, run);
    goldens = propose(suite, test, run, judgement, result);
    if (!goldens.empty()) append(result.findings, differences_as_warnings(judgement));
    return goldens;
  };
  return with_scenario(suite, name, offer, "run", &from);
}

bool is_newer_than(const Artifact& from, const Suite& suite, const std::string& name, const Golden& golden) {
  return from.record && from.record->goldens && has_changed_since(*from.record->goldens, suite, name, golden.name);
}

std::vector<Result> for_each_case(const std::vector<std::string>& names, size_t jobs,
                                  const std::function<Result(const std::string&)>& work,
                                  const std::function<void(const Result&)>& done) {
  const Supervision supervision;
  std::vector<Result> results(names.size());
  std::atomic<size_t> next = 0;
  std::mutex reporting;
  const auto take_cases = [&] {
    for (size_t i = 0; !was_interrupted() && (i = next++) < names.size();) {
      results[i] = work(names[i]);
      const std::lock_guard lock(reporting);
      done(results[i]);
    }
  };
  std::vector<std::future<void>> workers;
  for (size_t i = 1; i < std::min(jobs, names.size()); ++i)
    workers.push_back(std::async(std::launch::async, take_cases));
  take_cases();
  for (std::future<void>& worker : workers) worker.get();
  const size_t not_run = std::erase_if(results, [](const Result& result) { return result.name.empty(); });
  if (was_interrupted()) {
    results.push_back({"tracegold",
                       {error(Rule::input_interrupted, {},
                              fmt::format("Interrupted, with {} not started.", counted(not_run, "case")))}});
    done(results.back());
  }
  return results;
}

}  // namespace tracegold
