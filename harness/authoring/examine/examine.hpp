// `tracegold examine`: runs a profiler on programs that know what they do, and compares its outputs with that.
#pragma once

#include "authoring/examine/programs.hpp"
#include "base/findings/report.hpp"
#include "suite/scratch.hpp"
#include "suite/suite.hpp"

namespace tracegold {

struct Examination {
  std::string language;
  Arguments command;  // with ${program}
  Arguments compiler_flags;
  size_t depth = 0;  // at which the profiler cuts stacks by design
  bool scripted = false;
  std::string timeout;  // as it is written in a case file
  std::string save;     // the folder under cases/, if any
};

class Examiner {
 public:
  // Throws Stop for a request that is wrong.
  Examiner(const Suite& suite, Examination request);

  // `words` and `left_out` are names of programs. No word selects all. Throws Stop.
  std::vector<std::string> select(const std::vector<std::string>& words, const std::vector<std::string>& left_out);

  // Not for several threads: a profiler may use a fixed port or file, and the first call learns what it measures.
  Result examine(const std::string& name);

  // Writes the cases, if that was asked for.
  [[nodiscard]] Result finish() const;

 private:
  struct Trial;

  [[nodiscard]] bool is_selected(const std::string& name) const;
  void learn_conversions(const Program& plain);
  void learn_from(const Result& plain);
  [[nodiscard]] Case case_for(const Program& program) const;
  [[nodiscard]] Trial try_once(const Program& program) const;
  Trial try_program(const Program& program);
  [[nodiscard]] std::string reason_to_skip(const Program& program) const;
  Result confirmed(const Program& program);
  void keep(const Program& program, Trial& trial, Result& result) const;
  void plan_case(const Program& program, const Trial& first, const Trial& second, Result& result);

  const Suite& suite_;
  Examination request_;
  std::vector<Program> programs_;
  std::vector<std::string> selected_;
  Scratch sources_;
  Case converting_;  // has the commands and requirements that turn a recording into an output
  std::vector<std::string> notes_;
  std::optional<Result> plain_;
  std::string measure_;
  bool is_measure_sure_ = false;
  bool sampled_ = false;
  bool has_succeeded_ = false;
  bool has_unsteady_status_ = false;
  std::vector<std::pair<const Program*, std::vector<std::string>>> planned_;  // with their entries of "outputs"
};

}  // namespace tracegold
