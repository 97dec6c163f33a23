#include "authoring/examine/examine.hpp"

#include <fmt/format.h>

#include <deque>

#include "authoring/new/case_writing.hpp"
#include "authoring/new/conversion_steps.hpp"
#include "authoring/new/output_search.hpp"
#include "base/findings/catalogue.hpp"
#include "base/text/quoting.hpp"
#include "base/text/strings.hpp"
#include "base/text/suggestion.hpp"
#include "judge/judge.hpp"
#include "run/process/supervision.hpp"
#include "run/scenario.hpp"
#include "suite/command_line.hpp"

namespace tracegold {
namespace {

constexpr std::string_view kProgramVariable = "${program}";

bool is_failure(const Finding& finding) { return finding.severity == Severity::error; }

bool has_failure_like(const Findings& findings, const Finding& like) {
  return std::ranges::any_of(findings, [&](const Finding& one) { return is_failure(one) && one.rule == like.rule; });
}

// The profiler did not get as far as an output, so the command is probably wrong.
bool gave_no_output(const Result& result) {
  return std::ranges::any_of(result.findings, [](const Finding& finding) {
    return id_of(finding.rule).starts_with("scenario.") || finding.rule == Rule::case_nothing;
  });
}

std::vector<Output> outputs_of_profiler(const std::deque<Scenario>& runs, std::vector<std::string>& notes) {
  const auto is_ours = [](const std::string& file) { return file == kTruthFile || file == "program"; };
  std::vector<Output> outputs = find_outputs(runs, {}, notes, is_ours);
  for (Output& output : outputs) output.golden = GoldenKind::none;
  return outputs;
}

// A truth finding says most about a fault that also breaks a rule.
std::string headline_of(const Result& result) {
  if (!result.skip_reason.empty()) return result.skip_reason;
  auto failure = std::ranges::find_if(
      result.findings, [](const Finding& one) { return is_failure(one) && id_of(one.rule).starts_with("truth."); });
  if (failure == result.findings.end()) failure = std::ranges::find_if(result.findings, is_failure);
  if (failure != result.findings.end()) return failure->message.substr(0, failure->message.find('\n'));
  std::set<std::string> summaries;
  for (const Inspection& inspection : result.inspections) {
    if (inspection.truth) summaries.insert(inspection.truth->summary);
  }
  return join({summaries.begin(), summaries.end()}, "; ");
}

}  // namespace

struct Examiner::Trial {
  std::unique_ptr<Case> test;  // which its scenario holds on to
  std::deque<Scenario> runs;   // one
  Findings findings;
  std::vector<Inspection> inspections;
  std::vector<std::string> notes;
};

Examiner::Examiner(const Suite& suite, Examination request)
    : suite_(suite),
      request_(std::move(request)),
      programs_(programs_of(request_.language, suite.limits)),
      sources_(suite, "programs") {
  if (std::ranges::none_of(request_.command,
                           [](const std::string& word) { return contains(word, kProgramVariable); })) {
    throw Stop(Rule::usage_invalid, {},
               "The command must say where the program goes, in single quotes so that the shell leaves it alone:\n"
               "  tracegold examine --language python -- python3 -m cProfile -o out.prof '${program}'");
  }
  request_.command = without_secrets(request_.command, suite);
  if (!request_.save.empty() && std::filesystem::exists(suite.cases() / request_.save))
    throw Stop(Rule::usage_invalid, {}, "This folder exists already. Remove it, or save under another name.",
               shown_path(suite.cases() / request_.save));
  for (const Program& program : programs_) write_scratch_file(sources_.path() / program.file_name, program.source);
}

std::vector<std::string> Examiner::select(const std::vector<std::string>& words,
                                          const std::vector<std::string>& left_out) {
  std::vector<std::string> names;
  for (const Program& program : programs_) names.push_back(program.name);
  for (const auto* list : {&words, &left_out}) {
    for (const std::string& word : *list) {
      if (std::ranges::count(names, word) > 0) continue;
      throw Stop(Rule::usage_invalid, {},
                 fmt::format("There is no program {} in {}.{}\nPrograms: {}.", in_quotes(word), request_.language,
                             suggest(word, names), join(names, ", ")));
    }
  }
  std::erase_if(names, [&](const std::string& name) {
    return (!words.empty() && std::ranges::count(words, name) == 0) || std::ranges::count(left_out, name) > 0;
  });
  if (names.empty()) throw Stop(Rule::usage_invalid, {}, "Every program is left out.");
  return selected_ = names;
}

bool Examiner::is_selected(const std::string& name) const { return std::ranges::count(selected_, name) > 0; }

Case Examiner::case_for(const Program& program) const {
  Case test{program.name, sources_.path(), program.description};
  const std::string path = "${case}/" + program.file_name;
  if (const auto compile = compile_command(program, path, request_.compiler_flags))
    test.commands.push_back(relocate(*compile, suite_, test.folder));
  Arguments& command = test.commands.emplace_back(relocate(request_.command, suite_, test.folder));
  for (std::string& word : command)
    word = replace_all(word, "$" + std::string(kProgramVariable), runnable_of(program, path));
  const Arguments tolerant{"sh", "-c", fmt::format(R"("$@" || {{ test $? -lt 126 && test -s {}; }})", kTruthFile),
                           "sh"};
  if (has_unsteady_status_) command.insert(command.begin(), tolerant.begin(), tolerant.end());
  test.commands.insert(test.commands.end(), converting_.commands.begin(), converting_.commands.end());
  test.requirements = converting_.requirements;
  test.scripted = request_.scripted;
  if (!request_.timeout.empty()) test.timeout = std::min(*parse_duration(request_.timeout), kDay);
  test.truth = TruthSettings{.file = std::string(kTruthFile), .sampled = sampled_, .depth = request_.depth};
  if (is_measure_sure_)
    test.truth->basis = measure_ == "memory" ? Basis::bytes : (measure_ == "wall" ? Basis::wall : Basis::cpu);
  return test;
}

Examiner::Trial Examiner::try_once(const Program& program) const {
  Trial trial{std::make_unique<Case>(case_for(program))};
  Case& test = *trial.test;
  attempt(trial.findings, "", [&] {
    Scenario& run = trial.runs.emplace_back(suite_, test);
    run.run(true);
    if (run.files_matching(test.truth->file).empty())
      throw Stop(Rule::scenario_no_output, {},
                 "The program did not run to its end in the command's working directory, where it writes truth.jsonl.");
    test.outputs = outputs_of_profiler(trial.runs, trial.notes);
    if (test.outputs.empty()) {
      throw Stop(Rule::scenario_no_output, {},
                 "The command printed no table, and wrote no trace, stacks or table into its working directory, which "
                 "is a fresh scratch folder.");
    }
    const Judgement judgement = judge(suite_, test, run.outputs());
    trial.findings = findings_of(judgement);
    trial.inspections = judgement.inspections;
    // What else the profiler prints, such as a line of progress, is no profile.
    for (const Finding& finding : trial.findings) {
      if (finding.rule == Rule::case_nothing)
        std::erase_if(test.outputs, [&](const Output& output) { return concerns(finding, output); });
    }
    std::erase_if(trial.findings,
                  [](const Finding& finding) { return finding.rule == Rule::case_nothing && !finding.file.empty(); });
  });
  return trial;
}

// py-spy writes a whole profile and still exits with 1, in one run of four and more often under load. So a command that
// has once succeeded may fail after the program has ended, as long as its outputs are right.
Examiner::Trial Examiner::try_program(const Program& program) {
  constexpr int kMostTries = 10;
  for (int tries = 1;; ++tries) {
    Trial trial = try_once(program);
    const bool has_failed = !trial.findings.empty() && trial.findings[0].rule == Rule::scenario_exit;
    if (!has_failed && tries > 1) has_unsteady_status_ = true;
    has_succeeded_ = has_succeeded_ || !has_failed;
    if (!has_failed || has_unsteady_status_ || trial.runs[0].files_matching(std::string(kTruthFile)).empty())
      return trial;
    if (has_succeeded_) {
      has_unsteady_status_ = true;
      Trial tolerant = try_once(program);
      has_unsteady_status_ = !has_error(tolerant.findings) || !tolerant.test->outputs.empty();
      return has_unsteady_status_ ? std::move(tolerant) : std::move(trial);
    }
    if (tries == kMostTries) return trial;
  }
}

// A recording's name may vary, which takes two runs to see.
void Examiner::learn_conversions(const Program& plain) {
  Case test = case_for(plain);
  const size_t own_commands = test.commands.size();
  Findings shown_again;  // by the next run
  attempt(shown_again, "", [&] {
    std::deque<Scenario> runs;
    while (runs.size() < 2) runs.emplace_back(suite_, test).run(false);
    notes_ = add_conversion_steps(suite_, runs, {}, test);
  });
  converting_.commands.assign(test.commands.begin() + static_cast<std::ptrdiff_t>(own_commands), test.commands.end());
  converting_.requirements = test.requirements;
}

void Examiner::learn_from(const Result& plain) {
  std::set<std::string> measures;
  for (const Inspection& inspection : plain.inspections) {
    if (!inspection.truth) continue;
    measures.insert(inspection.truth->measure);
    sampled_ = sampled_ || (inspection.truth->seemed_to_count && !inspection.truth->counts_calls);
  }
  if (measures.size() == 1) measure_ = *measures.begin();
  is_measure_sure_ = !measure_.empty() && !has_error(plain.findings);
}

std::string Examiner::reason_to_skip(const Program& program) const {
  if (program.name == "allocations" && (measure_ == "wall" || measure_ == "cpu")) return "The profiler measures time.";
  if (program.name == "sleep" && measure_ == "memory") return "The profiler measures memory.";
  return "";
}

Result Examiner::confirmed(const Program& program) {
  const auto began = std::chrono::steady_clock::now();
  Result result{.name = program.name, .is_case = true, .description = program.description};
  Trial first = try_program(program);
  const auto is_recording = [&](const std::string& file) { return recording_in(first.runs[0], file) != nullptr; };
  if (!plain_ && !first.runs.empty() && std::ranges::any_of(first.runs[0].files(), is_recording)) {
    learn_conversions(program);
    first = try_program(program);
    if (converting_.commands.empty()) result.notes = notes_;
  }
  const bool runs_twice = (has_error(first.findings) || !request_.save.empty()) && !was_interrupted();
  Trial second = runs_twice ? try_program(program) : Trial{};
  Trial& last = runs_twice ? second : first;
  result.inspections = last.inspections;
  for (Finding finding : last.findings) {
    if (is_failure(finding) && !has_failure_like(first.findings, finding)) finding.severity = Severity::warning;
    result.findings.push_back(std::move(finding));
  }
  // Two runs that fail in different ways are no pass.
  if (has_error(first.findings) && has_error(last.findings) && !has_error(result.findings))
    result.findings = last.findings;
  if (has_error(first.findings) != has_error(last.findings)) {
    const Finding& once = *std::ranges::find_if(has_error(first.findings) ? first.findings : last.findings, is_failure);
    result.notes.push_back(
        fmt::format("One of two runs showed {}: {}", id_of(once.rule), split(once.message, '\n').front()));
  }
  const auto has_only_main = [](const Finding& finding) {
    return finding.rule == Rule::truth_thread && !is_failure(finding);
  };
  if (!has_error(result.findings) && std::ranges::any_of(result.findings, has_only_main)) {
    result.skip_reason = program.name == "fork" ? "The profiler does not follow a child process."
                                                : "The profiler records only the main thread.";
    result.findings.clear();
  }
  if (!plain_) learn_from(result);
  if (!request_.save.empty() && runs_twice && result.skip_reason.empty() && is_selected(program.name))
    plan_case(program, first, second, result);
  if (has_error(result.findings) && !was_interrupted() && is_selected(program.name)) keep(program, last, result);
  result.took = kNanosecond * std::chrono::nanoseconds(std::chrono::steady_clock::now() - began).count();
  return result;
}

void Examiner::keep(const Program& program, Trial& trial, Result& result) const {
  if (trial.runs.empty()) return;
  result.notes.insert(result.notes.end(), trial.notes.begin(), trial.notes.end());
  result.kept_in = trial.runs[0].keep();
  const std::filesystem::path source = trial.runs[0].directory() / program.file_name;
  if (Findings unwritable; !std::filesystem::exists(source))
    attempt(unwritable, "", [&] { write_scratch_file(source, program.source); });
  result.notes.push_back(fmt::format("Program: {}/{}", result.kept_in, program.file_name));
  std::vector<std::string> lines{"cd " + shell_word(result.kept_in)};
  for (const Arguments& command : trial.test->commands) {
    std::vector<std::string> words;
    for (const std::string& word : command)
      words.push_back(shell_word(trial.runs[0].expanded(replace_all(word, "${case}/", ""))));
    lines.push_back(join(words, " "));
  }
  result.rerun = "(" + join(lines, " && ") + ")";
}

void Examiner::plan_case(const Program& program, const Trial& first, const Trial& second, Result& result) {
  const auto is_beyond_pins = [](const Finding& finding) { return is_failure(finding) && !can_pin(finding.rule); };
  if (std::ranges::any_of(first.findings, is_beyond_pins) || std::ranges::any_of(second.findings, is_beyond_pins)) {
    result.notes.emplace_back("Not saved: a case can pin only a fault of an output.");
    return;
  }
  std::vector<std::string> outputs;
  for (Output output : second.test->outputs) {
    Value pins = make_array();
    for (const Finding& finding : second.findings) {
      if (!is_failure(finding) || !concerns(finding, output) || !has_failure_like(first.findings, finding)) continue;
      const auto is_alike = [&](const Finding& other) {
        return other.rule == finding.rule && other.names == finding.names;
      };
      Value pin = make_string(id_of(finding.rule));
      if (!finding.names.empty() && std::ranges::any_of(first.findings, is_alike) &&
          id_of(finding.rule).starts_with("truth.")) {
        std::vector<std::string> expressions;
        for (const std::string& name : finding.names) expressions.push_back(literal_expression(name));
        pin = make_object();
        add(pin, "rule", make_string(id_of(finding.rule)));
        add(pin, "names", make_strings(expressions));
      }
      pins.items.push_back(std::move(pin));
    }
    output.name = name_in_both(first.runs[0], second.runs[0], output);
    Lesson lesson{{{"golden", make_string("none"), "The truth stands in for a golden."}}};
    if (!pins.items.empty())
      lesson.keys.push_back(
          {"must_flag", pins,
           "Faults of the profiler today. The case fails when one is mended, so that you remove its pin."});
    outputs.push_back(write_lesson(output, lesson));
  }
  planned_.emplace_back(&program, std::move(outputs));
}

Result Examiner::finish() const {
  Result result{.name = request_.save.empty() ? "examine" : request_.save, .is_aside = true};
  if (has_unsteady_status_)
    result.notes.emplace_back(
        "In some runs the command failed after the program had ended. Its outputs were judged all the same.");
  attempt(result.findings, "", [&] {
    for (const auto& [program, outputs] : planned_) {
      const Case test = case_for(*program);

      const std::filesystem::path folder = suite_.cases() / request_.save / program->name;
      std::filesystem::create_directories(folder);
      write_scratch_file(folder / program->file_name, program->source);
      write_scratch_file(folder / kCaseFile, write_case(test, request_.timeout, outputs));
      result.changes.push_back({"added", shown_path(folder / kCaseFile)});
    }
  });
  if (!result.changes.empty())
    result.notes.push_back(fmt::format("Saved {}. To run them: {}", counted(result.changes.size(), "case"),
                                       command_for(suite_, "run", request_.save)));
  return result;
}

Result Examiner::examine(const std::string& name) {
  if (!plain_) plain_ = confirmed(programs_.front());
  const Program& program = *std::ranges::find(programs_, name, &Program::name);
  Result result{
      .name = name, .skip_reason = reason_to_skip(program), .is_case = true, .description = program.description};
  if (name == kPlainProgram) {
    result = *plain_;
  } else if (gave_no_output(*plain_) && is_selected(programs_.front().name)) {
    result.skip_reason = "The command does not work on the plain program.";
  } else if (result.skip_reason.empty()) {
    result = confirmed(program);
  }
  result.headline = headline_of(result);
  return result;
}

}  // namespace tracegold
