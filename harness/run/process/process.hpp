// Runs one command to its end or its deadline, and leaves none of its processes behind.
// This folder is the only user of Boost.Process, and holds all that is particular to Linux.
#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace tracegold {

using Environment = std::map<std::string, std::string>;

struct Command {
  std::vector<std::string> arguments;
  std::filesystem::path directory;
  Environment environment;  // added to this process's own
  std::chrono::nanoseconds timeout{};
  size_t output_limit = 0;           // standard output is kept whole up to this, or, if zero, only its end
  std::function<void(int)> kept_by;  // is told the id of the keeper, which all its processes descend from
};

struct Outcome {
  enum class Ending : std::uint8_t { exited, signalled, timed_out, not_started, too_much_output, interrupted };
  Ending ending = Ending::exited;
  int code = 0;        // the exit status or the signal
  std::string reason;  // the signal's name, or why it was not started
  std::string output;
  std::string error_tail;
};

// Standard input is empty. Safe to call from several threads.
Outcome run_command(const Command& command);

// As a shell would find it, on the PATH that the command will have.
std::optional<std::filesystem::path> find_program(const std::string& name, const std::filesystem::path& directory,
                                                  const Environment& environment);

std::filesystem::path own_executable();

}  // namespace tracegold
