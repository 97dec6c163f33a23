// Reads the numbers of a printed table whatever its locale: 41463.85, 41,463.85, 41.463,85 or 41 463,85.
// Each column is decided on its own, because a program may print some columns in the user's locale and some not.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "model/limits.hpp"
#include "model/table/table.hpp"

namespace tracegold {

enum class DecimalMark : std::uint8_t { unknown, point, comma };

bool is_number_in_some_locale(std::string_view cell);

struct NumberOptions {
  // Settles a column whose numbers could be read both ways, such as 1,234. Without it the other columns decide;
  // failing that `likely` does, and a warning says so.
  DecimalMark stated;
  DecimalMark likely;
  const Limits& limits;
};

// Parses the cells, except in columns of names, versions and lists, and marks the columns that are literal.
void read_numbers(Table& table, const NumberOptions& options, Findings& faults);

// Makes "1.5ms" of "1.5MS" and "4 Kb" of "4 kb", as an editor's change of case leaves them. Nothing for other text.
std::optional<std::string> with_case_of_unit(std::string_view amount);

}  // namespace tracegold
