#include "suite/command_line.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cstdlib>

#include "base/text/quoting.hpp"
#include "base/text/strings.hpp"
#include "run/process/process.hpp"

namespace tracegold {

namespace fs = std::filesystem;

std::string program_as_typed() {
  const fs::path own = own_executable();
  const char* search_path = std::getenv("PATH");
  for (const std::string_view folder : split(search_path != nullptr ? search_path : "", ':')) {
    const fs::path found = fs::path(folder) / "tracegold";
    std::error_code absent;
    if (::access(found.c_str(), X_OK) != 0 || !fs::is_regular_file(found, absent)) continue;
    if (fs::equivalent(found, own, absent)) return "tracegold";
    break;
  }
  const std::string shown = shown_path(own);
  return shell_word(contains(shown, "/") ? shown : "./" + shown);
}

std::string command_for(const Suite& suite, std::string_view verb, const std::string& case_name) {
  const std::string_view name = verb.substr(0, verb.find(' '));
  std::string command = fmt::format("{} {}", program_as_typed(), verb);
  const auto add_flag = [&](std::string_view flag, const std::string& value) {
    // After a blank, a value that starts with a dash would be taken for a flag.
    command += fmt::format(" {}{}{}", flag, value.starts_with('-') ? '=' : ' ', shell_word(value));
  };
  if (!suite.variant.empty()) add_flag("--variant", suite.variant);
  if (suite.root != find_root("")) add_flag("--root", shown_path(suite.root));
  for (const auto& [variable, value] : suite.variables) add_flag("--var", fmt::format("{}={}", variable, value));
  for (const std::string& limit : suite.changed_limits) add_flag("--limit", limit);
  if (std::error_code absent; !fs::equivalent(suite.scratch, fs::temp_directory_path(absent), absent))
    add_flag("--scratch", shown_path(suite.scratch));
  if (suite.no_skip && name != "review") command += " --no-skip";
  if (suite.strict && name == "run") command += " --strict";
  if (suite.all_differences && name == "run") command += " --all";
  if (case_name.empty()) return command;
  return fmt::format("{} {}{}", command, case_name.starts_with('-') ? "-- " : "", shell_word(case_name));
}

std::string command_on_artifact(Suite suite, std::string_view verb, const std::string& case_name) {
  std::error_code absent;
  suite.scratch = fs::temp_directory_path(absent);
  if (fs::path(shown_path(suite.root)).is_absolute()) suite.root = find_root("");
  // Such a value is a place on this machine, which only a run needs.
  std::erase_if(suite.variables, [](const auto& variable) { return variable.second.starts_with('/'); });
  const std::string command = command_for(suite, fmt::format(R"({} --from "$ARTIFACT")", verb), case_name);
  return "tracegold" + command.substr(program_as_typed().size());
}

std::string verb_from(std::string_view verb, const fs::path& folder) {
  return fmt::format("{} --from {}", verb, shell_word(shown_path(fs::absolute(folder))));
}

}  // namespace tracegold
