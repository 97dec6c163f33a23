// A text file as its tables and the lines around them.
#pragma once

#include <vector>

#include "input/io/source.hpp"
#include "input/table/number_locale.hpp"
#include "input/table/table_scan.hpp"

namespace tracegold {

struct TextOptions {
  DecimalMark decimal = DecimalMark::unknown;
  std::vector<RowLayout> layouts;
  std::vector<Pattern> row_patterns;
};

// Takes out what only decorates: colours, carriage returns, and the characters of boxed tables.
std::string undecorated(std::string bytes);

// Adds what is malformed but readable to `faults`. Throws Stop past a limit.
Text read_text(const Source& source, const TextOptions& options, Findings& faults);

}  // namespace tracegold
