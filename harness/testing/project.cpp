#include "testing/project.hpp"

#include <fmt/format.h>

#include <fstream>

#include "input/json/json.hpp"
#include "run/process/process.hpp"

namespace tracegold::testing {

namespace fs = std::filesystem;

Project::Project() : folder_({.scratch = fs::temp_directory_path()}, "test") { fs::create_directory(path() / "tmp"); }

void Project::write(const std::string& name, const std::string& content) const {
  fs::create_directories((path() / name).parent_path());
  std::ofstream(path() / name, std::ios::binary) << content;
}

std::string Project::read(const std::string& name) const { return read_all(open_source(path() / name, name, {})); }
bool Project::has(const std::string& name) const { return fs::exists(path() / name); }

std::map<std::string, std::string> Project::files(const std::string& folder) const {
  std::map<std::string, std::string> contents;
  if (!has(folder)) return contents;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(path() / folder)) {
    if (entry.is_regular_file()) contents[entry.path().lexically_relative(path() / folder)] = read(entry.path());
  }
  return contents;
}

void Project::add_case(const std::string& name, const std::string& json) const {
  write("cases/" + name + "/case.json", json);
}

void Project::add_shell_case(const std::string& name, const std::string& line, const std::string& rest) const {
  add_case(name, fmt::format(R"({{"run": ["sh", "-c", {}], {}}})", json_string(line), rest));
}

Ran Project::shell(const std::string& script) const {
  using namespace std::chrono_literals;
  const Environment environment{
      {"PATH", fmt::format("{}:{}", own_executable().parent_path().string(), std::getenv("PATH"))},
      {"TMPDIR", path() / "tmp"},
      {"GITHUB_WORKSPACE", path()},
      {"TRACEGOLD_GITHUB", "0"},
      {"TRACEGOLD_NO_SKIP", "0"}};
  const Outcome outcome = run_command({{"bash", "-c", script}, path(), environment, 15min, 64 << 20});
  return {outcome.ending == Outcome::Ending::exited ? outcome.code : -1, outcome.output + outcome.error_tail};
}

Value Project::json_report(const std::string& arguments) const {
  return read_json(memory_source(tracegold("--format json " + arguments).printed, "report")).root;
}

fs::path source_path(const std::string& name) { return fs::path(TRACEGOLD_SOURCE_DIR) / name; }
std::string read_source_file(const std::string& name) { return read_all(open_source(source_path(name), name, {})); }

}  // namespace tracegold::testing
