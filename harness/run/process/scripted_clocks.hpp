// Puts the commands of one run under a clock script, through the preloaded library.
#pragma once

#include <memory>

#include "run/process/clock_script.hpp"
#include "run/process/process.hpp"

namespace tracegold {

class ScriptedClocks {
 public:
  // Throws std::system_error where the library or its shared state cannot be had.
  explicit ScriptedClocks(const ClockScript& script);
  ScriptedClocks(const ScriptedClocks&) = delete;
  ScriptedClocks& operator=(const ScriptedClocks&) = delete;
  ~ScriptedClocks();

  // As run_command. Time goes on from one command to the next.
  Outcome run(Command command);
  [[nodiscard]] ClockLog log() const;

 private:
  struct State;

  std::unique_ptr<State> state_;
};

// For a process that was started under a script. Throws std::system_error where that cannot be read.
std::optional<ClockLog> log_of_enclosing_script();

}  // namespace tracegold
