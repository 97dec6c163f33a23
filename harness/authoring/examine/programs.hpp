// The programs that `examine` hands to a profiler. A language is a folder of harness/programs/, and a program is a file
// in it. The file "truth" beside them measures their calls, and is put into each, so that one file shows a fault.
#pragma once

#include <string>
#include <vector>

#include "case/case.hpp"

namespace tracegold {

constexpr std::string_view kTruthFile = "truth.jsonl";
// It comes first, and shows what the profiler measures.
constexpr std::string_view kPlainProgram = "plain";

struct Program {
  std::string name;
  std::string file_name;
  std::string description;
  std::string source;  // self-contained
};

// Throws Stop for a language that has no folder.
std::vector<Program> programs_of(const std::string& language, const Limits& limits);

// What makes it runnable, if anything, where its source is at `path`.
std::optional<Arguments> compile_command(const Program& program, const std::string& path, const Arguments& flags);

// What ${program} stands for.
std::string runnable_of(const Program& program, const std::string& path);

}  // namespace tracegold
