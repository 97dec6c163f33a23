// What a run left, whether it has just ended or was kept in a folder.
#pragma once

#include <functional>

#include "judge/inspection.hpp"

namespace tracegold {

struct RunOutputs {
  // Both take an output's name or glob. The first throws Stop where there is no such output, or several.
  std::function<Source(const std::string&)> open;
  std::function<std::vector<std::string>(const std::string&)> matching;

  RunFacts facts;
  bool is_unknown = false;        // the case has commands, but the outputs come with no record of their run
  Findings findings;              // that the outputs cannot show, such as what a condition changed
  std::vector<Rewrite> rewrites;  // that put names in the place of this machine's paths and secrets
  std::string scratch_name;
};

}  // namespace tracegold
