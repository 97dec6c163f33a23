// The lines of folded stacks: "main;work;leaf 12". Frames may hold blanks, so a line is taken apart from its end.
#pragma once

#include <optional>
#include <string_view>

#include "input/io/source.hpp"

namespace tracegold {

// The note of a call graph whose stacks all end with a separator.
constexpr std::string_view kStacksEndWith = "stacks end with";

struct FoldedLine {
  std::string_view stack;   // may be empty, or end with a semicolon
  std::string_view weight;  // a number, NaN or infinity, or several of them between commas
};

// `line` has no blank at its end. Nothing where it does not end in a blank and a weight.
std::optional<FoldedLine> split_folded_line(std::string_view line);

bool is_folded_comment(std::string_view line);

// What the first lines of a file suggest.
struct FoldedSurvey {
  bool is_folded = false;
  bool has_two_weights = false;  // on every line, as in the difference of two profiles
};

FoldedSurvey survey_folded(const Source& source);

}  // namespace tracegold
