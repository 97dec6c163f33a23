// A matcher for Catch2 2 and 3 that has tracegold judge the files that a test wrote. It needs C++17 and POSIX.
//
//   CHECK_THAT("trace.json", tracegold::MatchesGolden(R"({"expect": [{"event": "load", "count": 1}]})"));
#pragma once

#if __has_include(<catch2/catch_test_macros.hpp>)
#include <catch2/catch_test_macros.hpp>
#include <catch2/interfaces/catch_interfaces_capture.hpp>
#include <catch2/matchers/catch_matchers.hpp>
#else
#include <catch2/catch.hpp>
#endif

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <iostream>
#include <map>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

extern "C" char** environ;  // NOLINT(readability-redundant-declaration): POSIX has it in no header

// The CMake target tracegold::catch2 defines this as the program of its own package.
#ifndef TRACEGOLD_DEFAULT_PROGRAM
#define TRACEGOLD_DEFAULT_PROGRAM "tracegold"
#endif

namespace tracegold {

// What both clocks read when it was made.
struct Now {
  std::chrono::nanoseconds system = std::chrono::system_clock::now().time_since_epoch();
  std::chrono::nanoseconds steady = std::chrono::steady_clock::now().time_since_epoch();
};

// What the matcher takes: a file, a folder, or a vector of them.
struct Paths {
  Paths(const char* path) : all{path} {}
  Paths(const std::string& path) : all{path} {}
  Paths(const std::filesystem::path& path) : all{path} {}
  template <class Path>
  Paths(const std::vector<Path>& paths) : all(paths.begin(), paths.end()) {}

  std::vector<std::filesystem::path> all;
};

namespace catch2_detail {

inline const Now program_start;
// A test may leave it.
inline const std::filesystem::path first_directory = std::filesystem::current_path();

inline std::string setting(const char* variable, const char* otherwise = "") {
  const char* value = std::getenv(variable);
  return value != nullptr && *value != '\0' ? value : otherwise;
}

inline bool is_updating() {
  const std::string value = setting("TRACEGOLD_UPDATE");
  return value == "1" || value == "true" || value == "on" || value == "yes";
}

inline std::string shell_quoted(const std::string& word) {
  std::string quoted = "'";
  for (const char letter : word) quoted += letter == '\'' ? std::string("'\\''") : std::string(1, letter);
  return quoted + "'";
}

// For people to copy. No shell runs it here.
inline std::string command_for(const std::string& test) {
  std::string filter;
  for (const char letter : test) {
    if (std::string_view("\\,[]*~\"").find(letter) != std::string_view::npos) filter += '\\';
    filter += letter;
  }
  std::error_code unknown;
  const std::filesystem::path program = std::filesystem::read_symlink("/proc/self/exe", unknown);
  const std::string variant = setting("TRACEGOLD_VARIANT");
  return (variant.empty() ? "" : "TRACEGOLD_VARIANT=" + shell_quoted(variant) + " ") +
         shell_quoted(unknown ? "TESTS" : program.string()) + " " + shell_quoted(filter);
}

// Returns the exit status, or -1 after a signal. What it prints goes through a file, which cannot fill up as a pipe
// can.
inline int run(std::vector<std::string> command, std::string& printed) {
  const auto close = [](std::FILE* file) { std::fclose(file); };
  const std::unique_ptr<std::FILE, decltype(close)> output(std::tmpfile(), close);
  if (!output) throw std::runtime_error(std::string("No temporary file can be made: ") + std::strerror(errno));
  std::vector<char*> arguments;
  for (std::string& word : command) arguments.push_back(word.data());
  arguments.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (const int stream : {STDOUT_FILENO, STDERR_FILENO})
    posix_spawn_file_actions_adddup2(&actions, fileno(output.get()), stream);
  pid_t child = 0;
  const int problem = posix_spawnp(&child, arguments[0], &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (problem != 0) {
    throw std::runtime_error(command[0] + " cannot be started: " + std::strerror(problem) +
                             ". Put tracegold on the PATH, or name it in TRACEGOLD_PROGRAM.");
  }
  int status = 0;
  while (waitpid(child, &status, 0) < 0) {
    if (errno != EINTR) throw std::runtime_error(std::string("tracegold was lost: ") + std::strerror(errno));
  }
  std::rewind(output.get());
  printed.clear();
  for (int letter = 0; (letter = std::fgetc(output.get())) != EOF;) printed += static_cast<char>(letter);
  return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

}  // namespace catch2_detail

// `keys` is a JSON object with the keys of an output in a case file. Goldens are in tracegold/golden/ beside the
// source file. Where nothing could be judged it throws, so that even its negation does not pass.
#ifdef CATCH_MATCHERS_HPP_INCLUDED
class MatchesGolden : public Catch::Matchers::MatcherBase<Paths> {
#else
class MatchesGolden : public Catch::MatcherBase<Paths> {
#endif
 public:
  explicit MatchesGolden(std::string keys = "{}", const char* source = __builtin_FILE(), int line = __builtin_LINE())
      : keys_(std::move(keys)), source_(catch2_detail::first_directory / source), line_(line) {}

  // Tells apart the matchers of one test case, in sections or with generators.
  MatchesGolden& named(std::string name) {
    name_ = std::move(name);
    return *this;
  }

  // When the profiler's run began, in place of the start of the program. std::nullopt is for files recorded earlier.
  MatchesGolden& since(std::optional<Now> start) {
    start_ = start;
    return *this;
  }

  bool match(const Paths& paths) const override {
    using namespace catch2_detail;
    const std::string test = Catch::getResultCapture().getCurrentTestName();
    const std::string again = command_for(test);
    std::vector<std::string> command{setting("TRACEGOLD_PROGRAM", TRACEGOLD_DEFAULT_PROGRAM),
                                     "judge",
                                     "--color=never",
                                     "--root=" + root().string(),
                                     "--name=" + source_.stem().string(),
                                     "--name=" + test,
                                     "--keys=" + keys_,
                                     "--again=" + again,
                                     "--accept=TRACEGOLD_UPDATE=1 " + again};
    if (!name_.empty()) command.push_back("--name=" + name_);
    if (start_)
      command.push_back("--since=" + std::to_string(start_->system.count()) + "," +
                        std::to_string(start_->steady.count()));
    if (is_first_use(test) && is_updating()) command.emplace_back("--update");
    if (const std::string keep = setting("TRACEGOLD_KEEP"); !keep.empty())
      command.push_back("--scratch=" + (first_directory / keep).string());
    for (const std::filesystem::path& path : paths.all) command.push_back(std::filesystem::absolute(path).string());

    const int status = run(command, printed_);
    if (status == 1 && printed_.rfind("FAIL ", 0) == 0) return false;
    if (status != 0 || printed_.rfind("PASS ", 0) != 0)
      throw std::runtime_error(command[0] + " could not judge (exit status " + std::to_string(status) + ").\n" +
                               printed_);
    // A pass says more than its first line where it has warnings or changed a golden.
    if (printed_.find('\n') + 1 < printed_.size()) std::cerr << printed_;
    return true;
  }

  std::string describe() const override { return "passes tracegold\n" + printed_; }

 private:
  std::filesystem::path root() const {
    if (const std::string given = catch2_detail::setting("TRACEGOLD_ROOT"); !given.empty())
      return catch2_detail::first_directory / given;
    if (!std::filesystem::exists(source_))
      throw std::runtime_error("The goldens are beside " + source_.string() +
                               ", which is not there. Name the folder that holds golden/ in TRACEGOLD_ROOT.");
    return source_.parent_path() / "tracegold";
  }

  // Numbering the matchers would give them other goldens when one section is run alone. One that runs again, for the
  // next section or generated value, is compared with what it wrote the first time.
  bool is_first_use(const std::string& test) const {
    static std::map<std::vector<std::string>, int> lines;
    const auto [entry, is_new] = lines.emplace(std::vector<std::string>{source_.string(), test, name_}, line_);
    if (entry->second != line_)
      throw std::runtime_error("The matcher on line " + std::to_string(entry->second) +
                               " has the same goldens. Tell them apart with .named(\"...\").");
    return is_new;
  }

  std::string keys_;
  std::filesystem::path source_;
  int line_;
  std::string name_;
  std::optional<Now> start_ = catch2_detail::program_start;
  mutable std::string printed_;
};

}  // namespace tracegold
