// A locale or a time zone for one run, which needs no locale package, localedef or tzdata.
#pragma once

#include <filesystem>

#include "case/condition.hpp"
#include "run/process/process.hpp"
#include "suite/scratch.hpp"

namespace tracegold {

class Surroundings {
 public:
  // For a condition that is not of the clocks. Throws Stop where its file cannot be written.
  Surroundings(const Suite& suite, Condition condition);

  [[nodiscard]] const Environment& environment() const { return environment_; }

  // Whether it is certain that no process asked the C library for it. That shows in the access time of the file which
  // the library then reads, so on a file system that keeps no access times it is never certain.
  [[nodiscard]] bool went_unused() const;

 private:
  Scratch folder_;
  std::filesystem::path file_;
  Environment environment_;
};

}  // namespace tracegold
