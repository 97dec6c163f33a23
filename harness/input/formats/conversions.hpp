// Recordings that only their profiler's own tool should decode, and the command that makes each readable.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "input/io/source.hpp"

namespace tracegold {

struct Conversion {
  std::string_view name;
  bool (*is_of)(std::string_view head);
  // A line for a shell, with {in}, {out} and perhaps {program}, which is the one that was profiled.
  std::string_view command;
  std::string_view suffix;  // that {out} adds to the name
  std::string_view remedy;  // where the tool is missing
  bool decompresses = false;
};

// Null for any other file.
const Conversion* conversion_for(const Source& source);

std::string tool_of(const Conversion& conversion);
bool needs_program(const Conversion& conversion);
// Whether it is a program that writes a gmon.out.
bool is_built_for_gprof(const std::filesystem::path& file);

// The three are words for a shell already.
std::string conversion_command(const Conversion& conversion, std::string_view in, std::string_view out,
                               std::string_view program);
// A path as such a word, which no tool takes for a flag.
std::string path_word(const std::string& path);

// Says what the file is, and how to convert it.
std::string conversion_advice(const Conversion& conversion, const Source& source);

}  // namespace tracegold
