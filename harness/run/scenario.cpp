#include "run/scenario.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <csignal>
#include <cstring>
#include <fstream>

#include "base/numbers/hard_values.hpp"
#include "base/text/quoting.hpp"
#include "base/text/strings.hpp"
#include "base/text/suggestion.hpp"
#include "base/text/utf8.hpp"
#include "input/io/pieces.hpp"
#include "run/process/scripted_clocks.hpp"

namespace tracegold {
namespace {

namespace fs = std::filesystem;
using Ending = Outcome::Ending;

template <class ChronoClock>
Time now() {
  return kNanosecond *
         std::chrono::duration_cast<std::chrono::nanoseconds>(ChronoClock::now().time_since_epoch()).count();
}

std::chrono::nanoseconds to_chrono(Time time) {
  return std::chrono::nanoseconds(static_cast<std::int64_t>(time.ps / kNanosecond.ps));
}

std::string last_lines(std::string_view text) {
  constexpr size_t kMostLines = 12;
  if (trim(text).empty()) return "";
  const std::vector<std::string_view> lines = split(trim(text), '\n');
  std::string shown = "\nThe end of its standard error:";
  for (size_t i = lines.size() - std::min(lines.size(), kMostLines); i < lines.size(); ++i)
    shown += "\n| " + abridge(lines[i], kLongestShownLine);
  return shown;
}

// Zero where there was none. A shell reports the crash of what it ran as 128 and the signal's number.
int fatal_signal(const Outcome& outcome) {
  constexpr int kByShell = 128;
  if (outcome.ending == Ending::signalled) return outcome.code;
  const int signal = outcome.code - kByShell;
  const bool is_crash =
      signal == SIGSEGV || signal == SIGABRT || signal == SIGBUS || signal == SIGILL || signal == SIGFPE;
  return outcome.ending == Ending::exited && is_crash ? signal : 0;
}

void define_folders(Variables& variables, const Suite& suite, const Case& test, const fs::path& directory) {
  variables["case"] = test.folder;
  variables["root"] = suite.root;
  variables["scratch"] = directory;
  variables.emplace("bin", own_executable().parent_path());
}

}  // namespace

Scenario::Scenario(const Suite& suite, const Case& test) : suite_(suite), case_(test), variables_(suite.variables) {
  if (!test.commands.empty()) scratch_.emplace(suite, test.name);
  define_folders(variables_, suite, test, directory());
  for (const char* name : {"hard_doubles", "hard_integers"}) {
    if (scratch_) variables_[name] = directory() / fmt::format(".{}.txt", name);
  }
}

Scenario::Scenario(const Suite& suite, const Case& test, Artifact artifact)
    : suite_(suite), case_(test), artifact_(std::move(artifact)), variables_(suite.variables) {
  define_folders(variables_, suite, test, directory());
  if (const RunRecord* kept = record()) {
    if (!test.commands.empty()) window_ = kept->window;
    findings_ = kept->findings;
    streams_ = kept->streams;
    error_tail_ = kept->error_tail;
  }
}

// A name in capitals that is not defined stays as it is, for a shell that the command may start.
std::string Scenario::expand(const std::string& text, std::uint32_t line) {
  static const Pattern reference(R"((?s)^(.*?)(\$?)\$\{([\w.-]+)\}(.*)$)");
  static const Pattern for_shell("[A-Z0-9_]+");
  std::string result;
  std::string_view rest = text;
  for (auto parts = reference.groups(rest); parts; rest = (*parts)[3], parts = reference.groups(rest)) {
    const std::string name((*parts)[2]);
    const auto variable = variables_.find(name);
    result += (*parts)[0];
    if (!(*parts)[1].empty() || (variable == variables_.end() && for_shell.matches_all_of(name))) {
      result += fmt::format("${{{}}}", name);
    } else if (variable == variables_.end()) {
      std::vector<std::string> names;
      for (const auto& known : variables_) names.push_back(known.first);
      throw Stop(error_stated_at(
          line, Rule::case_invalid,
          fmt::format(
              "There is no variable {}.{}\nDefine it with --var {}=VALUE, or write $${{{}}} to pass the text on.",
              in_quotes(name), suggest(name, names), name, name)));
    } else {
      if (name == "hard_doubles") write_scratch_file(variable->second, join(hard_doubles(case_.seed), "\n") + "\n");
      if (name == "hard_integers") write_scratch_file(variable->second, join(hard_integers(case_.seed), "\n") + "\n");
      result += variable->second;
    }
  }
  return result.append(rest);
}

Command Scenario::command_for(const Arguments& arguments, std::uint32_t line) {
  Command command{.directory = directory(), .timeout = to_chrono(case_.timeout)};
  for (const std::string& argument : arguments) command.arguments.push_back(expand(argument, line));
  for (const auto& [name, value] : case_.environment) command.environment[name] = expand(value, line);
  return command;
}

std::string Scenario::unmet_requirement() {
  for (const Requirement& requirement : case_.requirements) {
    const Command command =
        command_for(requirement.probe.empty() ? Arguments{requirement.program} : requirement.probe, requirement.line);
    std::string reason;
    if (!find_program(command.arguments[0], command.directory, command.environment)) {
      reason = fmt::format("{} is not installed.", in_quotes(command.arguments[0]));
    } else if (!requirement.probe.empty()) {
      const Outcome outcome = run_command(command);
      if (outcome.ending == Ending::interrupted || outcome.ending == Ending::timed_out) check(command, outcome);
      if (const int signal = fatal_signal(outcome); signal != 0) {
        throw Stop(error_stated_at(
            requirement.line, Rule::scenario_signal,
            fmt::format("The probe {} died of signal {} ({}). What the case requires is there, but broken.{}",
                        in_quotes(command.arguments[0]), signal, ::strsignal(signal), last_lines(outcome.error_tail))));
      }
      const std::string printed(trim(outcome.output + outcome.error_tail));
      if (outcome.ending != Ending::exited || outcome.code != 0) {
        reason = fmt::format("Its probe failed: {}.", in_quotes(split(printed, '\n').back()));
      } else if (requirement.prints && !requirement.prints->found_in(printed)) {
        reason = fmt::format("It needs {}, but found {}.", in_quotes(requirement.prints->expression()),
                             in_quotes(split(printed, '\n').front()));
      }
    }
    if (!reason.empty()) return std::string(trim(reason + " " + requirement.remedy));
  }
  return "";
}

void Scenario::check(const Command& command, const Outcome& outcome) const {
  const std::string program = in_quotes(command.arguments[0]);
  const auto stop = [&](Rule rule, const std::string& message) {
    throw Stop(error_stated_at(case_.run_line, rule, message + last_lines(outcome.error_tail)));
  };
  switch (outcome.ending) {
    case Ending::exited:
      if (outcome.code != 0) stop(Rule::scenario_exit, fmt::format("{} exited with status {}.", program, outcome.code));
      return;
    case Ending::signalled:
      return stop(Rule::scenario_signal,
                  fmt::format("{} was killed by signal {} ({}).", program, outcome.code, outcome.reason));
    case Ending::timed_out:
      return stop(Rule::scenario_timeout, fmt::format("{} ran past the time limit of {}, and its processes were ended.",
                                                      program, spell(case_.timeout)));
    case Ending::not_started:
      return stop(Rule::scenario_not_found,
                  fmt::format("The program {} cannot be started: {}.", program, outcome.reason));
    case Ending::too_much_output:
      refuse(suite_.limits, &Limits::output_bytes, {std::string(kStandardOutput)});
    case Ending::interrupted:
      throw Stop(Rule::input_interrupted, {}, "tracegold was interrupted, and ended the scenario.");
  }
}

void Scenario::run(bool keep_standard_output, Staging staging) {
  std::vector<Command> commands;
  for (const Arguments& arguments : case_.commands) commands.push_back(command_for(arguments, case_.run_line));
  if (commands.empty()) return;
  if (case_.scripted && !staging.script) staging.script.emplace();
  std::optional<ScriptedClocks> clocks;
  if (staging.script) clocks.emplace(*staging.script);
  RunWindow window{{now<std::chrono::system_clock>()}, {now<std::chrono::steady_clock>()}};
  for (Command& command : commands) {
    command.timeout -= to_chrono(now<std::chrono::steady_clock>() - window.steady.begin);
    if (keep_standard_output)
      command.output_limit = std::max<size_t>(suite_.limits.output_bytes - standard_output_.size(), 1);
    if (const auto program = find_program(command.arguments[0], command.directory, command.environment);
        program && program->parent_path().filename() == "bin") {
      installations_.push_back(program->parent_path().parent_path());
    }
    for (const auto& [name, value] : staging.environment) command.environment[name] = value;
    Outcome outcome = clocks ? clocks->run(command) : run_command(command);
    outcome.error_tail = rewritten(rewrites_for(secrets_of(suite_.variables)), outcome.error_tail);
    files_.reset();
    standard_output_ += outcome.output;
    error_tail_ = outcome.error_tail;
    if (clocks && !clock_log_.emplace(clocks->log()).breach.empty())
      throw Stop(error_stated_at(case_.run_line, Rule::scenario_unscripted, clock_log_->breach));
    check(command, outcome);
  }
  window.system.end = now<std::chrono::system_clock>();
  window.steady.end = now<std::chrono::steady_clock>();
  window_ = clocks ? window_of(*staging.script, *clock_log_) : window;
}

const std::vector<std::string>& Scenario::files() const {
  if (files_) return *files_;
  std::vector<std::string> names;
  for (const fs::directory_entry& entry :
       fs::recursive_directory_iterator(directory(), fs::directory_options::skip_permission_denied)) {
    if (std::error_code ignored; entry.is_regular_file(ignored))
      names.push_back(entry.path().lexically_relative(directory()).string());
  }
  std::erase_if(names, [&](const std::string& name) {
    return name.starts_with(".hard_") || (directory() == case_.folder && name == kCaseFile) ||
           (record() != nullptr && *fs::path(name).begin() == kRecordFolder) || std::ranges::count(streams_, name) > 0;
  });
  std::ranges::sort(names);
  return files_.emplace(std::move(names));
}

std::vector<std::string> Scenario::files_matching(const std::string& name) const {
  if (std::error_code ignored;
      fs::is_regular_file(directory() / name, ignored) && std::ranges::count(streams_, name) == 0)
    return {name};
  const size_t begin = name.starts_with("./") ? 2 : 0;
  const std::string start = name.substr(begin, name.find_first_of("*?[\\") - begin);
  std::vector<std::string> matching;
  for (auto file = std::ranges::lower_bound(files(), start); file != files().end() && file->starts_with(start);
       ++file) {
    if (matches_glob(name, *file)) matching.push_back(*file);
  }
  return matching;
}

Source Scenario::open_file(const std::string& name) const {
  if (artifact_ && directory() != case_.folder) require_inside(directory(), directory() / name);
  return open_source(directory() / name, name, suite_.limits);
}

Source Scenario::open_standard_output() const {
  const std::string name(kStandardOutput);
  if (!artifact_) return memory_source(standard_output_, name, suite_.limits);
  const bool displaced = record() != nullptr && std::ranges::count(streams_, name) == 0;
  const fs::path file = displaced ? kRecordFolder / fs::path(name) : fs::path(name);
  if (std::error_code absent; !fs::is_regular_file(directory() / file, absent)) {
    throw Stop(Rule::scenario_no_output, {},
               fmt::format("There is no file {} with what the scenario printed.", shown_path(directory() / file)));
  }
  Source source = open_file(file);
  source.name = name;
  return source;
}

Source Scenario::open_output(const std::string& name) const {
  if (name == kStandardOutput) return open_standard_output();
  const std::vector<std::string> matching = files_matching(name);
  if (matching.size() == 1) return open_file(matching[0]);
  const std::vector<std::string>& present = files();
  const std::string listed = abridge(join(matching.empty() ? present : matching, ", "), kLongestListOfNames);
  if (!matching.empty())
    throw Stop(
        Rule::scenario_no_output, {},
        fmt::format(
            "{0} files match, where one must: {1}.\nTo take them all, give the output \"files\": {0} in its case.",
            matching.size(), listed));
  std::string holder = directory() == case_.folder ? "The case folder has" : shown_path(directory()) + " has";
  if (!scratch_name().empty()) holder = "The scenario left";
  throw Stop(Rule::scenario_no_output, {},
             fmt::format("{} no such output. {}{}", holder,
                         present.empty() ? "There is no file at all." : fmt::format("The files are: {}.", listed),
                         last_lines(error_tail_)));
}

std::vector<LocalValue> Scenario::local_paths() const {
  Variables folders = variables_;
  std::erase_if(folders, [](const auto& variable) { return variable.first.starts_with("hard_"); });
  std::vector<LocalValue> paths = paths_of(folders);
  for (const fs::path& prefix : installations_) {
    if (prefix != "/usr" && prefix.is_absolute()) paths.push_back({prefix, "<installation>"});
  }
  return paths;
}

bool Scenario::has_written(const std::string& text) const {
  const std::string in_json = json_string(text);
  const std::set<std::string> spellings{text, in_json.substr(1, in_json.size() - 2), replace_all(text, "/", "\\/")};
  bool found = false;
  const auto search = [&](const Source& source) {
    for (const std::string& spelling : spellings) found = found || count_occurrences(source, spelling) > 0;
  };
  Findings unreadable;  // so nothing of it can reach a golden
  attempt(unreadable, "", [&] { search(open_standard_output()); });
  for (const std::string& file : files()) attempt(unreadable, "", [&] { search(open_file(file)); });
  return found;
}

std::vector<LocalValue> Scenario::secrets_in_outputs() const {
  std::vector<LocalValue> secrets = secrets_of(suite_.variables);
  std::erase_if(secrets, [&](const LocalValue& secret) { return !has_written(secret.text); });
  return secrets;
}

RunOutputs Scenario::outputs() const {
  std::vector<LocalValue> local;
  // Recorded files are the same on every machine as they are.
  if (!case_.commands.empty()) {
    local = record() != nullptr ? record()->paths : local_paths();
    std::ranges::move(secrets_of(suite_.variables), std::back_inserter(local));
  }
  return {.open = [this](const std::string& name) { return open_output(name); },
          .matching = [this](const std::string& name) { return files_matching(name); },
          .facts = {window_, case_.under == Condition::suspend, case_.seed},
          .is_unknown = !window_ && !case_.commands.empty(),
          .findings = findings_,
          .rewrites = rewrites_for(std::move(local)),
          .scratch_name = scratch_name()};
}

std::string Scenario::keep() {
  if (!scratch_) return "";
  scratch_->keep();
  for (const auto& [name, text] : {std::pair{"stdout", &standard_output_}, {"stderr", &error_tail_}}) {
    if (std::error_code ignored; text->empty() || fs::exists(fs::symlink_status(directory() / name, ignored))) continue;
    if (std::ofstream(directory() / name) << *text << std::flush) streams_.emplace_back(name);
  }
  return shown_path(directory());
}

RunRecord Scenario::begin_record() const {
  const fs::path folder = directory() / kRecordFolder;
  fs::remove_all(folder);  // the scenario must not be able to speak for tracegold
  fs::create_directory(folder);
  if (std::ranges::count(streams_, kStandardOutput) == 0)
    write_scratch_file(folder / kStandardOutput, standard_output_);
  std::vector<LocalValue> local = local_paths();
  std::ranges::move(secrets_in_outputs(), std::back_inserter(local));
  return {.case_name = case_.name,
          .root = printable(suite_.root.string()),
          .kept_at = now<std::chrono::system_clock>(),
          .scratch_name = scratch_name(),
          .condition = case_.under ? name_of(*case_.under) : "",
          .window = window_,
          .findings = findings_,
          .paths = std::move(local),
          .streams = streams_,
          .error_tail = error_tail_,
          .variant = suite_.variant,
          .goldens = fingerprints_of_goldens(suite_, case_.name)};
}

std::string Scenario::scratch_name() const {
  if (const RunRecord* kept = record()) return kept->scratch_name;
  return scratch_ ? directory().filename().string() : "";
}

}  // namespace tracegold
