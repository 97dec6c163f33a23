// `tracegold new`: from a command to a case and goldens that hold.
#pragma once

#include "base/findings/report.hpp"
#include "case/case.hpp"
#include "suite/suite.hpp"

namespace tracegold {

struct NewCase {
  std::string name;
  Arguments command;
  size_t runs = 0;
  bool scripted = false;             // its clocks
  std::string timeout;               // as it is written in a case file; empty for the default
  std::vector<std::string> outputs;  // files or globs to take, whatever they hold
  bool may_script = true;            // where that gives a stronger case
  bool is_trial = false;             // a refusal keeps no folder
};

// Writes nothing where the output shows a fault, or where a fresh run does not confirm the case.
Result create_case(const Suite& suite, const NewCase& request);

}  // namespace tracegold
