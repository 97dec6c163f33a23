#include "authoring/new/conversion_steps.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "authoring/new/output_search.hpp"
#include "base/text/quoting.hpp"
#include "base/text/strings.hpp"
#include "input/formats/conversions.hpp"

namespace tracegold {
namespace {

struct RawOutput {
  const Conversion* conversion;
  std::string name;  // or glob, in every run
};

std::string as_case_text(const std::string& text) { return replace_all(text, "${", "$${"); }

// Quoted apart from its stars.
std::string glob_word(const std::string& glob) {
  std::vector<std::string> parts;
  const std::string path = glob.starts_with('-') ? "./" + glob : glob;
  for (const std::string_view part : split(path, '*')) parts.push_back(part.empty() ? "" : shell_word(part));
  return join(parts, "*");
}

// "memray-run.bin.json" for "memray-run.*.bin".
std::string converted_name(const RawOutput& recording) {
  static const Pattern star(R"([._-]?\*)");
  std::string name =
      contains(recording.name, "*") ? std::filesystem::path(recording.name).filename().string() : recording.name;
  star.replace(name, "");
  return fmt::format("{}{}{}", name.starts_with('.') ? "recording" : "", name, recording.conversion->suffix);
}

// As the case names it: a word of the command, or a program that the command built.
std::string profiled_program(const Scenario& run, const Arguments& given, const Case& test) {
  for (size_t i = 0; i < given.size(); ++i) {
    if (is_built_for_gprof(given[i])) return test.commands[0][i];
  }
  const auto built = std::ranges::find_if(
      run.files(), [&](const std::string& file) { return is_built_for_gprof(run.directory() / file); });
  return built == run.files().end() ? "" : as_case_text(*built);
}

// Returns why it cannot be added, or nothing.
std::string add_step(const Suite& suite, const std::deque<Scenario>& runs, const RawOutput& recording,
                     const Arguments& given, Case& test) {
  const Conversion& conversion = *recording.conversion;
  const std::string out = converted_name(recording);
  if (std::ranges::any_of(runs, [&](const Scenario& run) { return run.files_matching(recording.name).size() != 1; }))
    return fmt::format("Not every run writes just one {}.", recording.name);
  if (std::ranges::count(runs[0].files(), out) > 0) return fmt::format("The command writes {} itself.", out);
  const std::string program = needs_program(conversion) ? profiled_program(runs[0], given, test) : "";
  if (needs_program(conversion) && program.empty())
    return "The program that wrote it is neither a word of the command nor in its folder.";

  std::string line = conversion_command(conversion, as_case_text(glob_word(recording.name)),
                                        as_case_text(path_word(out)), path_word(program));
  if (!contains(conversion.command, ">")) line += " >&2";  // what it prints is no output of the scenario
  Case extended = test;
  extended.commands.push_back({"sh", "-c", line});
  if (std::ranges::count(test.requirements, tool_of(conversion), &Requirement::program) == 0)
    extended.requirements.push_back({.program = tool_of(conversion), .remedy = std::string(conversion.remedy)});

  Scenario trial(suite, extended);
  if (std::string unmet = trial.unmet_requirement(); !unmet.empty()) return unmet;
  try {
    trial.run(false);
  } catch (const Stop& stop) {
    if (stop.finding().rule == Rule::input_interrupted) throw;
    return fmt::format("A run with the step {} failed: {}", in_quotes(line), stop.what());
  }
  test.commands = extended.commands;
  test.requirements = extended.requirements;
  return "";
}

}  // namespace

std::vector<std::string> add_conversion_steps(const Suite& suite, const std::deque<Scenario>& runs,
                                              const Arguments& given, Case& test) {
  std::vector<std::string> notes;
  std::set<std::string> seen;
  for (const std::string& file : runs[0].files()) {
    const Conversion* conversion = recording_in(runs[0], file);
    if (conversion == nullptr) continue;
    const RawOutput recording{conversion, lasting_name(runs, file)};
    if (!seen.insert(recording.name).second) continue;
    const std::string obstacle = add_step(suite, runs, recording, given, test);
    notes.push_back(obstacle.empty() ? fmt::format("{} is {}, so the case converts it to {} with {}.", file,
                                                   conversion->name, converted_name(recording), tool_of(*conversion))
                                     : fmt::format("Passed over {}, which is {} and has to be converted with {}. {}",
                                                   file, conversion->name, tool_of(*conversion), obstacle));
  }
  return notes;
}

}  // namespace tracegold
