#include "run/run_case.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <future>
#include <mutex>

#include "base/text/quoting.hpp"
#include "base/text/strings.hpp"
#include "case/command_line.hpp"
#include "golden/store/golden_change.hpp"
#include "judge/unknown_run.hpp"
#include "run/conditions/disturbance.hpp"
#include "run/process/supervision.hpp"

namespace tracegold {
namespace {

using CaseWork = std::function<void(const Case&, std::optional<Scenario>&, Result&)>;

void take(Result& result, Judgement& judgement) {
  append(result.findings, std::move(judgement.findings));
  result.inspections = std::move(judgement.inspections);
  result.outdated_goldens = judgement.outdated_goldens;
}

Case as_judged(const Case& test) { return test.under ? remainder_of(test) : test; }

std::string command_on_case(const Suite& suite, std::string_view verb, const std::string& name, const Artifact* from) {
  const bool is_given = from != nullptr && from->folder != suite.cases() / name;
  return command_for(suite, is_given ? verb_from(verb, from->folder) : std::string(verb), name);
}

// What to do about the goldens of a case that did not pass. `update` writes none for a case that shows a fault.
void advise_on_goldens(const Suite& suite, const Artifact* from, Result& result) {
  if (result.rerun.empty() || !has_error(result.findings)) return;
  const auto is_mended_by_update = [](const Finding& finding) {
    return finding.severity == Severity::warning || is_difference(finding);
  };
  if (std::ranges::all_of(result.findings, is_mended_by_update)) {
    result.accept = command_on_case(suite, "update", result.name, from);
  } else if (status_of(result) == Status::failed) {
    result.notes.emplace_back("Regenerating the golden will not mend this.");
  }
}

std::string offer_of_review(const Suite& suite, const std::string& name) {
  return "To accept the changes one by one: " + command_for(suite, "review", name);
}

// For a case whose next run would differ again.
void withdraw_offers_to_accept(const Suite& suite, Result& result) {
  result.accept.clear();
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

// `of_run` has the findings that the outputs cannot show, and is absent where the scenario did not finish.
void record_run(const Suite& suite, const Case& test, const Scenario& scenario, const std::optional<Findings>& of_run,
                const std::vector<Golden>* drafted, Result& result) {
  Judgement update;
  if (of_run && !has_fault_beyond_goldens(result.findings)) {
    update =
        drafted != nullptr ? Judgement{.stale = *drafted} : judge(suite, as_judged(test), scenario, Purpose::update);
  }
  if (has_fault_beyond_goldens(update.findings)) update.stale.clear();

  RunRecord record = scenario.begin_record();
  record.variant = suite.variant;
  record.findings = of_run.value_or(result.findings);
  if (!of_run) record.window.reset();
  for (const Golden& golden : update.stale)
    record.goldens[golden.name] =
        fingerprint_of_golden(stored_golden(suite.goldens() / test.name / golden.name, suite.limits));
  write_record(scenario.directory(), record);

  Suite inside = suite;
  inside.root = scenario.directory() / kRecordFolder;
  write_goldens(inside, test.name, update.stale);
  if (!update.stale.empty()) result.notes.push_back(offer_of_review(suite, test.name));
}

void replay(const Suite& suite, const Case& test, const Artifact& from, Scenario& scenario, Result& result,
            const std::function<void(const Case&, Scenario&, Result&)>& then) {
  // A test of the user's own has its case file with its outputs.
  if (from.folder != test.folder && !suite.carried.contains(test.name))
    result.notes.push_back(fmt::format("Outputs taken from {}.", shown_path(from.folder)));
  if (!from.record) return then(as_judged(test), scenario, result);
  if (from.record->condition != (test.under ? name_of(*test.under) : ""))
    throw Stop(Rule::usage_invalid, {}, "The case has another \"under\" than when this folder was kept. Run it again.");
  if (!from.record->variant.empty() && from.record->variant != suite.variant) {
    throw Stop(Rule::usage_invalid, {},
               fmt::format("These outputs are of another variant. Judge them with --variant {}.",
                           shell_word(from.record->variant)));
  }
  result.findings = from.record->findings;
  if (from.record->window) then(as_judged(test), scenario, result);
}

Judgement judge_outputs(const Suite& suite, const Case& test, const Scenario& scenario, Purpose purpose) {
  if (scenario.window() || test.commands.empty()) return judge(suite, test, scenario, purpose);
  return judge_without_run(suite, test, scenario, purpose);
}

// As `run` would report them, but a dry run does not fail on them.
Findings differences_as_warnings(const Suite& suite, const Case& test, const Scenario& scenario) {
  Findings findings = judge_outputs(suite, test, scenario, Purpose::check).findings;
  std::erase_if(findings,
                [](const Finding& finding) { return !is_difference(finding) || finding.rule == Rule::diff_no_golden; });
  for (Finding& finding : findings) finding.severity = Severity::warning;
  return findings;
}

// Writes the goldens, unless it is to put them in `proposed`.
Result renew_goldens(const Suite& suite, const std::string& name, const Artifact* from, std::vector<Golden>* proposed) {
  const bool dry_run = proposed != nullptr;
  const auto renew = [&](const Case& test, Scenario& scenario, Result& result) {
    Judgement judgement = judge_outputs(suite, test, scenario, Purpose::update);
    take(result, judgement);
    std::erase_if(result.findings, is_difference);
    if (has_error(result.findings)) {
      result.notes.emplace_back("No golden of this case was written: that would make the fault the expected answer.");
      return;
    }
    const std::filesystem::path folder = suite.goldens() / name;
    std::vector<Change> changes;
    changes.reserve(judgement.stale.size());
    for (const Golden& golden : judgement.stale) {
      const char* written = std::filesystem::exists(folder / golden.name) ? "changed" : "added";
      changes.push_back({golden.removed ? "removed" : written, shown_path(folder / golden.name), !dry_run});
    }
    if (!dry_run) write_goldens(suite, name, judgement.stale);
    if (dry_run && !changes.empty()) append(result.findings, differences_as_warnings(suite, test, scenario));
    if (dry_run) *proposed = std::move(judgement.stale);
    result.changes = std::move(changes);
  };
  return with_scenario(suite, name, renew, "run", from);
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

Result with_scenario(const Suite& suite, const std::string& name,
                     const std::function<void(const Case&, Scenario&, Result&)>& then, std::string_view verb,
                     const Artifact* from, const std::vector<Golden>* drafted) {
  std::string condition;
  std::optional<Findings> of_run;
  const auto run = [&](const Case& test, std::optional<Scenario>& scenario, Result& result) {
    if (test.under) condition = name_of(*test.under);
    if (from != nullptr) return replay(suite, test, *from, *scenario, result, then);
    if (test.under) {
      result.findings = run_under_own_condition(suite, test, scenario);
    } else {
      scenario->run(std::ranges::count(test.outputs, kStandardOutput, &Output::name) > 0);
    }
    of_run = result.findings;
    then(as_judged(test), *scenario, result);
  };
  const auto record = [&](const Case& test, std::optional<Scenario>& scenario, Result& result) {
    record_run(suite, test, *scenario, of_run, drafted, result);
  };
  Result result = work_on_case(suite, name, from, run, record, verb);
  for (Finding& finding : result.findings) finding.condition = condition;
  return result;
}

Result run_case(const Suite& suite, const std::string& name, const Artifact* from) {
  std::vector<Golden> drafted;
  const auto check = [&](const Case& test, Scenario& scenario, Result& result) {
    const bool may_be_kept = from == nullptr && !scenario.scratch_name().empty();
    Judgement judgement = judge_outputs(suite, test, scenario, may_be_kept ? Purpose::check_and_draft : Purpose::check);
    take(result, judgement);
    drafted = std::move(judgement.stale);
  };
  Result result = with_scenario(suite, name, check, "run", from, &drafted);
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
  if (values_vary && !shown.accept.empty()) {
    withdraw_offers_to_accept(suite, shown);
    shown.notes.emplace_back(
        R"(The values differ from run to run, so no exact golden can hold them. Give the output "golden": "shape" or )"
        R"("mask": ["WHAT VARIES"], or give the case "clocks": "scripted".)");
  }
  if (passes > 0 && passes < runs) {
    withdraw_offers_to_accept(suite, shown);
    Findings flaky{
        error(Rule::scenario_flaky, {},
              fmt::format("The case is flaky: it passed {} of {} runs. The first failure is shown.", passes, runs))};
    attribute_to_case(flaky, suite, name);
    append(shown.findings, std::move(flaky));
  }
  return shown;
}

Result update_case(const Suite& suite, const std::string& name, bool dry_run, const Artifact* from) {
  std::vector<Golden> proposed;
  Result result = renew_goldens(suite, name, from, dry_run ? &proposed : nullptr);
  attempt(result.findings, "", [&] { show_unexplained_changes(suite, proposed, result); });
  return result;
}

Result propose_goldens(const Suite& suite, const std::string& name, const Artifact& from,
                       std::vector<Golden>& goldens) {
  return renew_goldens(suite, name, &from, &goldens);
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
