// The commands that work on files and need no case.
#pragma once

#include <string>
#include <vector>

#include "base/findings/report.hpp"
#include "case/case.hpp"

namespace tracegold {

// One result for each file; with `same_run`, contradictions are added to the file that they name.
// `with_sensitivity` lists among the assumptions how small a fault a rule could have seen.
std::vector<Result> check_files(const std::vector<std::string>& files, const Output& settings, bool same_run,
                                const Limits& limits, bool with_sensitivity);

// Which of two files are known to be goldens, whether or not they have a stamp.
struct GoldenSides {
  bool expected = false;
  bool actual = false;
};

// Exact, or by shape, as `settings` says.
Result diff_files(const std::string& expected, const std::string& actual, const Output& settings, const Limits& limits,
                  GoldenSides goldens = {});

// The golden form. Throws Stop.
std::string show_file(const std::string& file, const Output& settings, const Limits& limits);

}  // namespace tracegold
