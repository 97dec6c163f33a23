#include "suite/run_case.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <future>
#include <mutex>

#include "process/supervision.hpp"
#include "suite/disturbance.hpp"
#include "suite/variant.hpp"
#include "text/quoting.hpp"

namespace tracegold {
namespace {

std::string rerun_command(const Suite& suite, const std::string& name, std::string_view verb) {
  std::string command = fmt::format("tracegold {}{}", verb, variant_flag(suite));
  if (suite.root != find_root("")) command += " --root " + shell_word(shown_path(suite.root));
  for (const auto& [variable, value] : suite.variables)
    command += " --var " + shell_word(fmt::format("{}={}", variable, value));
  return fmt::format("{} {}{}", command, name.starts_with('-') ? "-- " : "", shell_word(name));
}

void take(Result& result, Judgement& judgement) {
  append(result.findings, std::move(judgement.findings));
  result.inspections = std::move(judgement.inspections);
  result.outdated_goldens = judgement.outdated_goldens;
}

}  // namespace

Result with_case(const Suite& suite, const std::string& name,
                 const std::function<void(const Case&, std::optional<Scenario>&, Result&)>& then,
                 std::string_view verb) {
  const auto began = std::chrono::steady_clock::now();
  Result result{.name = name, .is_case = true};
  std::optional<Case> test;
  std::optional<Scenario> scenario;
  attempt(result.findings, "", [&] {
    test = read_case(suite.cases() / name, name, suite.limits, suite.variant);
    scenario.emplace(suite, *test);
    result.skip_reason = scenario->unmet_requirement();
    if (!result.skip_reason.empty()) {
      scenario.reset();
      if (suite.no_skip)
        throw Stop(error(Rule::scenario_skipped, {},
                         "The case cannot run here, and skips are not allowed. " + result.skip_reason));
      return;
    }
    then(*test, scenario, result);
  });
  attribute_to_case(result.findings, suite, name);
  if (has_error(result.findings) && !was_interrupted()) {
    if (scenario) result.kept_in = scenario->keep();
    result.rerun = rerun_command(suite, name, verb);
  }
  result.took = kNanosecond * std::chrono::nanoseconds(std::chrono::steady_clock::now() - began).count();
  return result;
}

Result with_scenario(const Suite& suite, const std::string& name,
                     const std::function<void(const Case&, Scenario&, Result&)>& then, std::string_view verb) {
  std::string condition;
  const auto run = [&](const Case& test, std::optional<Scenario>& scenario, Result& result) {
    if (!test.under) {
      scenario->run(std::ranges::count(test.outputs, kStandardOutput, &Output::name) > 0);
      return then(test, *scenario, result);
    }
    condition = name_of(*test.under);
    result.findings = run_under_own_condition(suite, test, scenario);
    then(remainder_of(test), *scenario, result);
  };
  Result result = with_case(suite, name, run, verb);
  for (Finding& finding : result.findings) finding.condition = condition;
  return result;
}

Result run_case(const Suite& suite, const std::string& name) {
  return with_scenario(suite, name, [&](const Case& test, Scenario& scenario, Result& result) {
    Judgement judgement = judge(suite, test, scenario, Purpose::check);
    take(result, judgement);
  });
}

Result repeat_case(const Suite& suite, const std::string& name, size_t times) {
  Result shown = run_case(suite, name);
  size_t runs = 1;
  size_t passes = status_of(shown) == Status::passed ? 1 : 0;
  for (; runs < times && !was_interrupted() && shown.skip_reason.empty() && status_of(shown) != Status::broken;
       ++runs) {
    Result next = run_case(suite, name);
    const bool passed = status_of(next) == Status::passed;
    passes += passed ? 1 : 0;
    shown.took = next.took = shown.took + next.took;
    if (!passed && !has_error(shown.findings)) {
      shown = std::move(next);
    } else if (std::error_code ignored; !next.kept_in.empty()) {
      std::filesystem::remove_all(next.kept_in, ignored);  // the first failure is the one that is reported
    }
  }
  if (runs > 1) shown.notes.push_back(fmt::format("Passed {} of {} runs.", passes, runs));
  if (passes > 0 && passes < runs) {
    Findings flaky{
        error(Rule::scenario_flaky, {},
              fmt::format("The case is flaky: it passed {} of {} runs. The first failure is shown.", passes, runs))};
    attribute_to_case(flaky, suite, name);
    append(shown.findings, std::move(flaky));
  }
  return shown;
}

Result update_case(const Suite& suite, const std::string& name, bool dry_run) {
  return with_scenario(suite, name, [&](const Case& test, Scenario& scenario, Result& result) {
    Judgement judgement = judge(suite, test, scenario, Purpose::update);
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
    result.changes = std::move(changes);
  });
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
