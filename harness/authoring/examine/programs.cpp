#include "authoring/examine/programs.hpp"

#include <fmt/format.h>

#include "base/text/quoting.hpp"
#include "base/text/strings.hpp"
#include "base/text/suggestion.hpp"
#include "run/process/process.hpp"

namespace tracegold {
namespace {

// Beside the program in a build tree, and with its data once installed.
std::filesystem::path programs_folder() {
  const std::filesystem::path folder = own_executable().parent_path();
  std::error_code absent;
  return std::filesystem::is_directory(folder / "programs", absent)
             ? folder / "programs"
             : (folder / "../share/tracegold/programs").lexically_normal();
}

std::set<std::filesystem::path> entries_of(const std::filesystem::path& folder) {
  std::error_code absent;
  return {std::filesystem::directory_iterator(folder, absent), {}};
}

std::string with_truth_inlined(std::string_view source, const std::string& truth) {
  std::vector<std::string> lines;
  for (const std::string_view line : split(source, '\n'))
    lines.emplace_back(line.ends_with("examine puts that file here") ? truth : line);
  return join(lines, "\n");
}

// The first line, without the marks of a comment.
std::string description_in(std::string_view source) {
  const std::string_view line = source.substr(0, source.find('\n'));
  const size_t begin = std::min(line.find_first_not_of("/\" "), line.size());
  return std::string(line.substr(begin, line.find_last_not_of(".\"") + 1 - begin));
}

bool is_compiled(const Program& program) {
  return program.file_name.ends_with(".c") || program.file_name.ends_with(".cpp");
}

}  // namespace

std::vector<Program> programs_of(const std::string& language, const Limits& limits) {
  std::vector<std::string> languages;
  for (const auto& folder : entries_of(programs_folder())) languages.push_back(folder.filename());
  if (languages.empty())
    throw Stop(Rule::input_unreadable, {}, "tracegold's programs are not installed.", programs_folder());
  if (std::ranges::count(languages, language) == 0) {
    throw Stop(Rule::usage_invalid, {},
               fmt::format("There are no programs in {}.{}\nLanguages: {}.", in_quotes(language),
                           suggest(language, languages), join(languages, ", ")));
  }
  std::vector<Program> programs;
  std::string truth;
  for (const auto& file : entries_of(programs_folder() / language)) {
    if (!std::filesystem::is_regular_file(file)) continue;
    std::string source = read_all(open_source(file, file, limits));
    if (file.stem() == "truth") {
      truth = std::move(source);
    } else {
      programs.push_back({file.stem(), file.filename(), description_in(source), source});
    }
  }
  for (Program& program : programs) program.source = with_truth_inlined(program.source, truth);
  std::stable_partition(programs.begin(), programs.end(),
                        [](const Program& program) { return program.name == kPlainProgram; });
  return programs;
}

std::optional<Arguments> compile_command(const Program& program, const std::string& path, const Arguments& flags) {
  if (!is_compiled(program)) return std::nullopt;
  // The user's flags come last, so that they win, and so that libraries follow what needs them.
  Arguments command{program.file_name.ends_with(".c") ? "cc" : "c++",
                    "-O0",
                    "-gdwarf-4",
                    "-fno-omit-frame-pointer",
                    "-pthread",
                    path,
                    "-o",
                    "program"};
  command.insert(command.end(), flags.begin(), flags.end());
  return command;
}

std::string runnable_of(const Program& program, const std::string& path) {
  return is_compiled(program) ? "./program" : path;
}

}  // namespace tracegold
