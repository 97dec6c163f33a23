// Running a case's commands in a scratch folder, and finding what they wrote.
#pragma once

#include "case/case.hpp"
#include "judge/run_outputs.hpp"
#include "model/profile.hpp"
#include "run/kept/run_record.hpp"
#include "run/staging.hpp"
#include "suite/scratch.hpp"
#include "suite/suite.hpp"

namespace tracegold {

class Scenario {
 public:
  Scenario(const Suite& suite, const Case& test);
  // One that has run already, and left its outputs in a folder that is only read.
  Scenario(const Suite& suite, const Case& test, Artifact artifact);

  // Why the case cannot run here, and the remedy; empty if it can.
  std::string unmet_requirement();

  // Throws Stop where a command fails. Standard output is kept whole only where it is wanted.
  // Without a script in `staging`, a case with scripted clocks gets the usual one.
  void run(bool keep_standard_output, Staging staging = {});

  // With the values of its variables.
  std::string expanded(const std::string& text) { return expand(text, 0); }

  // Throws Stop where there is no such output, or several.
  [[nodiscard]] Source open_output(const std::string& name) const;

  // Regular files below the working directory, sorted, by their path there.
  [[nodiscard]] const std::vector<std::string>& files() const;
  // Those that an output's name or glob stands for.
  [[nodiscard]] std::vector<std::string> files_matching(const std::string& name) const;

  [[nodiscard]] const std::optional<RunWindow>& window() const { return window_; }
  void set_window(RunWindow window) { window_ = std::move(window); }

  // Empty unless the clocks were scripted.
  [[nodiscard]] const std::optional<ClockLog>& clock_log() const { return clock_log_; }
  // What a condition changed, which the outputs cannot show.
  void set_findings(Findings findings) { findings_ = std::move(findings); }
  // For judging. It holds on to this scenario.
  [[nodiscard]] RunOutputs outputs() const;

  // Another machine that judges a kept folder has other secrets, so the record has those that the folder holds anyway.
  [[nodiscard]] std::vector<LocalValue> secrets_in_outputs() const;
  // Keeps the scratch folder, with what the scenario printed, and returns its path. Empty if there is none.
  std::string keep();

  // After `keep`: makes room in the folder for a record, and returns what the scenario knows of it.
  [[nodiscard]] RunRecord begin_record() const;

  [[nodiscard]] const std::filesystem::path& directory() const {
    if (artifact_) return artifact_->folder;
    return scratch_ ? scratch_->path() : case_.folder;
  }
  // Of the folder that it ran in, which is new in each run. Empty where there was none, or it is not known.
  [[nodiscard]] std::string scratch_name() const;

 private:
  std::string expand(const std::string& text, std::uint32_t line);
  Command command_for(const Arguments& arguments, std::uint32_t line);
  void check(const Command& command, const Outcome& outcome) const;
  [[nodiscard]] Source open_file(const std::string& name) const;
  [[nodiscard]] Source open_standard_output() const;
  [[nodiscard]] std::vector<LocalValue> local_paths() const;
  [[nodiscard]] bool has_written(const std::string& text) const;
  [[nodiscard]] const RunRecord* record() const {
    return artifact_ && artifact_->record ? &*artifact_->record : nullptr;
  }

  const Suite& suite_;
  const Case& case_;
  std::optional<Scratch> scratch_;
  std::optional<Artifact> artifact_;
  std::vector<std::string> streams_;  // files that hold what it printed, and are not its own
  Variables variables_;
  std::optional<RunWindow> window_;
  std::optional<ClockLog> clock_log_;
  std::vector<std::filesystem::path> installations_;
  Findings findings_;
  mutable std::optional<std::vector<std::string>> files_;  // listed once, since there may be many, and many globs
  std::string standard_output_;
  std::string error_tail_;
};

}  // namespace tracegold
