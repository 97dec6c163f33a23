#include "authoring/new/new_case.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <fstream>
#include <map>
#include <thread>

#include "authoring/audit/audit.hpp"
#include "authoring/new/case_writing.hpp"
#include "authoring/new/conversion_steps.hpp"
#include "authoring/new/learning.hpp"
#include "authoring/new/lesson_merging.hpp"
#include "authoring/new/output_search.hpp"
#include "base/numbers/sampling.hpp"
#include "base/text/quoting.hpp"
#include "base/text/strings.hpp"
#include "base/text/utf8.hpp"
#include "judge/many_files.hpp"
#include "judge/scripting_doubt.hpp"
#include "model/stacks/sample_count.hpp"
#include "model/table/series.hpp"
#include "run/process/supervision.hpp"
#include "run/run_case.hpp"
#include "suite/command_line.hpp"

namespace tracegold {
namespace {

namespace fs = std::filesystem;

// Whether one more run to learn from could remove this finding.
bool may_be_learned_away(const Finding& finding) {
  return is_difference(finding) || category_of(finding.rule) == Category::expectation ||
         finding.severity == Severity::warning;
}

// Scripted clocks were asked for, and cannot give this profiler a sound golden.
struct NeedsRealClocks : std::runtime_error {
  using runtime_error::runtime_error;
};

// A date is none, and gains nothing from a script.
bool has_measurements(const Profile& profile) {
  bool has_times = profile.trace || profile.document->calls;
  for_each_series(profile,
                  [&](const Series& series) { has_times = has_times || is_duration(series.meaning.quantity); });
  return has_times;
}

// A case that a fresh run has confirmed.
struct CaseDraft {
  std::string text;
  std::vector<Golden> goldens;
  std::vector<std::string> inexact;  // outputs whose times are in no golden
  size_t outputs = 0;
};

class CaseMaker {
 public:
  CaseMaker(const Suite& suite, const NewCase& request, Result& result)
      : suite_(suite), request_(request), result_(result), case_{request.name, suite.cases() / request.name} {
    if (fs::exists(case_.folder / kCaseFile))
      throw Stop(Rule::usage_invalid, {}, "This case exists already. Edit it, or remove its case.json to start again.");
    case_.scripted = request.scripted;
    case_.description = "The output of " + fs::path(request.command.back()).filename().string();
    case_.commands = {relocate(request.command, suite, case_.folder)};
    if (!request.timeout.empty()) case_.timeout = std::min(*parse_duration(request.timeout), kDay);
  }

  // Nothing where `result` says why not.
  std::optional<CaseDraft> run() {
    make_runs();
    recording_notes_ = add_conversion_steps(suite_, runs_, request_.command, case_);
    if (case_.commands.size() > 1) make_runs();
    padded_ = case_;
    padded_.environment["A_LONGER_ENVIRONMENT"] = "1";
    // If a fresh run shows something new, it is one more to learn from.
    constexpr int kMostTries = 3;
    for (int tries = 1;; ++tries) {
      const std::optional<std::string> text = learn();
      if (!text) return std::nullopt;
      const Case learned = parse_case(memory_source(*text, ""), case_.folder, case_.name);
      const auto holds_nothing = [](const Output& output) {
        return output.golden == GoldenKind::none && output.expectations.empty();
      };
      if (std::ranges::all_of(learned.outputs, holds_nothing)) {
        const std::string why = join(result_.notes, "\n");
        return refuse({error(Rule::case_nothing, {}, "The case would hold nothing of the profile.\n" + why)},
                      runs_.front(), "any output would pass it.");
      }
      Suite trial = suite_;
      trial.root = trial_root_.path();
      const RunOutputs first = runs_.front().outputs();
      Judgement judgement = judge(trial, learned, first);
      const auto has_shares = [](const Candidate& candidate) { return candidate.form.shares.has_value(); };
      for (size_t i = 1; i < runs_.size() && std::ranges::any_of(judgement.candidates, has_shares); ++i)
        pool_runs(judgement, judge(trial, learned, runs_[i].outputs()));
      const Plan plan = plan_update(trial, learned, first, judgement);
      if (has_error(plan.findings) && !std::ranges::all_of(plan.findings, may_be_learned_away))
        return refuse(plan.findings, runs_.front(), "no golden could be made of its outputs.");
      write_goldens(trial, case_.name, plan.goldens);

      const bool has_tree =
          std::ranges::any_of(learned.outputs, [](const Output& output) { return output.stacks.exact; });
      runs_.emplace_back(suite_, has_tree ? padded_ : case_).run(true);
      const Judgement fresh = judge(trial, learned, runs_.back().outputs());
      Findings findings = findings_of(fresh);
      std::erase_if(findings, is_doubt_of_shares);
      if (!has_error(findings)) {
        result_.findings = std::move(findings);
        result_.notes.push_back(
            fmt::format("Learned from {} and confirmed by a fresh one.", counted(runs_.size() - 1, "run")));
        tell_what_it_misses(trial, learned, fresh);
        return draft(*text, learned);
      }
      if (tries == kMostTries || !std::ranges::all_of(findings, may_be_learned_away))
        return refuse(std::move(findings), runs_.back(), "a fresh run did not confirm it.");
    }
  }

  // Tries two runs, since a scenario that races its threads or cannot be scripted would gain nothing.
  [[nodiscard]] bool may_gain_from_script(bool only_by_timers) const {
    constexpr std::int64_t kMostSlowdown = 3;
    Case scripted = case_;
    scripted.scripted = true;
    scripted.timeout = elapsed(*runs_.back().window()) * kMostSlowdown + kSecond;
    bool gains = false;
    Findings ignored;
    attempt(ignored, "", [&] {
      std::deque<Scenario> runs;
      std::vector<std::vector<Rewrite>> rewrites;
      while (runs.size() < 2 && !inexact_.empty()) {
        runs.emplace_back(suite_, scripted).run(true);
        rewrites.push_back(runs.back().outputs().rewrites);
      }
      gains = std::ranges::any_of(inexact_, [&](const std::string& name) {
        // What the script has not changed repeats for another reason, which may be chance.
        if (read_all(runs[0].open_output(name)) == read_all(runs_[0].open_output(name))) return false;
        std::vector<Inspected> inspected;
        for (const Scenario& run : runs) inspected.push_back(inspect_for_learning(run, name));
        return std::ranges::none_of(inspected, has_error, &Inspected::findings) &&
               (runs[0].clock_log()->expiries > 0 || (!only_by_timers && has_enough_samples(*inspected[0].profile))) &&
               learn_output(inspected, rewrites, suite_.limits, true).exact;
      });
    });
    return gains;
  }

 private:
  void make_runs() {
    runs_.clear();
    // The last run starts in another second than the first, so that a clock of whole seconds shows.
    const auto next_second = std::chrono::steady_clock::now() + std::chrono::milliseconds(1100);
    while (runs_.size() < request_.runs) {
      if (runs_.size() + 1 == request_.runs) std::this_thread::sleep_until(next_second);
      Scenario& run = runs_.emplace_back(suite_, case_);
      try {
        run.run(true);
      } catch (const Stop& stop) {
        if (!run.clock_log() || !run.clock_log()->has_free_sampler) throw;
        throw NeedsRealClocks(std::string(split(stop.what(), '\n').front()));
      }
    }
  }

  std::nullopt_t refuse(Findings findings, Scenario& run, std::string_view why) {
    for (Finding& finding : findings) finding.stated_line = 0;
    result_.findings = std::move(findings);
    result_.notes = recording_notes_;
    result_.notes.push_back(fmt::format("No case was written: {}", why));
    if (!request_.is_trial) result_.notes.push_back(fmt::format("Outputs kept in {}.", run.keep()));
    return std::nullopt;
  }

  static bool has_enough_samples(const Profile& profile) {
    if (!profile.document->calls) return true;
    const SampleCount count = count_samples(profile, profile.document->calls->main_measure);
    return count.counting != Counting::sampled || count.samples >= kFewestSamples;
  }

  void tell_what_it_misses(const Suite& trial, const Case& learned, const Judgement& fresh) {
    Result audited;
    Findings unplantable;
    attempt(unplantable, "", [&] { audit_run(trial, learned, runs_.back().outputs(), fresh, audited); });
    const auto caught =
        std::ranges::count_if(audited.notes, [](const std::string& note) { return contains(note, ": caught "); });
    std::map<std::string, std::vector<std::string>> missed;
    for (const Finding& finding : audited.findings) {
      if (finding.rule == Rule::audit_missed) missed[finding.file].push_back(finding.key);
    }
    if (caught > 0)
      result_.notes.push_back(
          fmt::format("It caught {} that were planted in its outputs.", counted(static_cast<size_t>(caught), "fault")));
    for (const auto& [file, faults] : missed)
      result_.notes.push_back(fmt::format("In {} it would still miss: {}.", file, join(faults, "; ")));
    if (!missed.empty())
      result_.notes.push_back("To see what would catch those: " + command_for(suite_, "audit", case_.name));
  }

  static Inspected inspect_for_learning(const Scenario& run, const std::string& name) {
    // Times that outlast the run may be made up, and then repeat. So they are judged once the golden's kind is known.
    const Output output{.golden = GoldenKind::shape, .thresholds = {.late_end = kDay}};
    return inspect(name, [&] { return run.open_output(name); }, output, {run.window()});
  }

  // The text of the case file, unless the outputs show a fault.
  std::optional<std::string> learn() {
    result_.notes = recording_notes_;
    const std::vector<Output> found = find_outputs(runs_, request_.outputs, result_.notes);
    if (found.empty()) {
      refuse({error(Rule::scenario_no_output, {},
                    "The command printed no table, and wrote no trace, report or table into its working directory, "
                    "which is a fresh scratch folder.")},
             runs_.front(), "there is nothing to check.");
      return std::nullopt;
    }
    std::vector<std::vector<Inspected>> by_file;
    std::vector<std::vector<Rewrite>> rewrites;
    for (Scenario& run : runs_) {
      std::vector<Inspected> inspected;
      Findings findings;
      const std::vector<Output> files = each_file(found, run.outputs());
      for (const Output& file : files) {
        inspected.push_back(inspect_for_learning(run, file.name));
        append(findings, inspected.back().findings);
      }
      append(findings, inspect_like_with_like(files, inspected));
      for (const Finding& finding : findings) {
        if (may_come_from_scripting(finding, run.window()))
          throw NeedsRealClocks(fmt::format("They may have caused a finding of {}.", id_of(finding.rule)));
      }
      if (has_error(findings)) {
        refuse(std::move(findings), run,
               "its goldens would bless this fault. To pin a known fault, write a case and give the output "
               "\"must_flag\": [\"RULE\"].");
        return std::nullopt;
      }
      by_file.resize(files.size());
      for (size_t i = 0; i < files.size(); ++i) by_file[i].push_back(std::move(inspected[i]));
      rewrites.push_back(run.outputs().rewrites);
    }
    std::vector<std::string> entries;
    inexact_.clear();
    size_t next_file = 0;
    for (const Output& output : found) {
      const Profile& profile = *by_file[next_file][0].profile;
      std::vector<Lesson> lessons;
      while (lessons.size() < std::max<size_t>(output.files, 1))
        lessons.push_back(learn_output(by_file[next_file++], rewrites, suite_.limits, case_.scripted));
      const Lesson lesson = merge_lessons(lessons);
      if (case_.scripted && !lesson.exact && profile.document->calls)
        throw NeedsRealClocks(
            fmt::format("{} had hardly a sample, or weights that differed between runs, so no timer of the script "
                        "drives its sampler.",
                        output.name));
      if (!lesson.exact && output.files == 0 && has_measurements(profile)) inexact_.push_back(output.name);
      entries.push_back(write_lesson(output, lesson));
      result_.notes.push_back(fmt::format("{} ({}): {}.", output.name, profile.roles.dialect, lesson.summary));
    }

    return write_case(case_, request_.timeout, entries);
  }

  [[nodiscard]] CaseDraft draft(const std::string& text, const Case& learned) const {
    CaseDraft made{text, {}, inexact_, learned.outputs.size()};
    for (const Output& output : each_file(learned.outputs, runs_.front().outputs())) {
      if (output.golden == GoldenKind::none) continue;
      made.goldens.push_back(
          {golden_name(output),
           read_all(open_source(trial_root_.path() / "golden" / case_.name / golden_name(output), "", suite_.limits))});
    }
    return made;
  }

  const Suite& suite_;
  const NewCase& request_;
  Result& result_;
  Case case_;
  Case padded_;  // with one more variable, which changes what the loader and getenv cost
  std::deque<Scenario> runs_;
  std::vector<std::string> recording_notes_;
  std::vector<std::string> inexact_;   // outputs whose times are in no golden
  Scratch trial_root_{suite_, "new"};  // has the goldens until they are confirmed
};

// On the clocks that were asked for. Without a wish, on scripted ones if they give a stronger case.
std::optional<CaseDraft> strongest_draft(const Suite& suite, NewCase request, Result& result) {
  std::string fallback;
  if (request.scripted) {
    try {
      return CaseMaker(suite, request, result).run();
    } catch (const NeedsRealClocks& obstacle) {
      fallback = fmt::format("Real clocks were used, and not scripted ones. {}", obstacle.what());
      request.scripted = request.may_script = false;
    }
  }
  CaseMaker real(suite, request, result);
  std::optional<CaseDraft> draft = real.run();
  if (!fallback.empty()) result.notes.insert(result.notes.begin(), fallback);
  // Too few samples for shares may be all that an exact golden needs.
  const bool holds_nothing = !draft && result.findings[0].rule == Rule::case_nothing;
  if ((!draft && !holds_nothing) || !request.may_script || !real.may_gain_from_script(holds_nothing)) return draft;
  NewCase trial = request;
  trial.scripted = trial.is_trial = true;
  Result scripted{.name = result.name, .is_case = true};
  std::optional<CaseDraft> stronger;
  try {
    attempt(scripted.findings, "", [&] { stronger = CaseMaker(suite, trial, scripted).run(); });
  } catch (const NeedsRealClocks&) {
    return draft;  // one output would gain, but another cannot be scripted
  }
  if (!stronger ||
      (draft && (stronger->outputs != draft->outputs || stronger->inexact.size() >= draft->inexact.size())))
    return draft;
  result = std::move(scripted);
  result.notes.insert(
      result.notes.begin(),
      "Its times repeat under scripted clocks, so the case uses them. For real ones, give --clocks real.");
  return stronger;
}

void write_draft(const Suite& suite, const std::string& name, const CaseDraft& draft, Result& result) {
  const fs::path file = suite.cases() / name / kCaseFile;
  fs::create_directories(file.parent_path());
  write_goldens(suite, name, draft.goldens);
  if (!(std::ofstream(file) << draft.text << std::flush))
    throw Stop(Rule::input_unreadable, {}, "The case file cannot be written.");
  result.changes.push_back({"added", shown_path(file)});
  for (const Golden& golden : draft.goldens)
    result.changes.push_back({"added", shown_path(suite.goldens() / name / golden.name)});
}

}  // namespace

Result create_case(const Suite& suite, const NewCase& request) {
  Result result{.name = request.name, .is_case = true};
  const auto make = [&] {
    NewCase wanted = request;
    wanted.command = without_secrets(request.command, suite);
    const std::optional<CaseDraft> draft = strongest_draft(suite, wanted, result);
    if (was_interrupted()) throw Stop(Rule::input_interrupted, {}, "tracegold was interrupted, and wrote no case.");
    if (draft) write_draft(suite, request.name, *draft, result);
  };
  if (!attempt(result.findings, "", make) && result.findings[0].rule == Rule::scenario_exit) {
    result.notes = {
        "The command runs in a fresh scratch folder. Name a data file that it reads with a path, as in ./input.json."};
  }
  return result;
}

}  // namespace tracegold
