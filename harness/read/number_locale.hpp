// Reads the numbers of a printed table whatever its locale: 41463.85, 41,463.85, 41.463,85 or 41 463,85.
// Each column is decided on its own, because TVM prints some columns in the user's locale and some not.
#pragma once

#include <cstdint>
#include <string_view>

#include "model/limits.hpp"
#include "model/table.hpp"

namespace tracegold {

enum class DecimalMark : std::uint8_t { unknown, point, comma };

bool is_number_in_some_locale(std::string_view cell);

// Parses every cell. `stated` settles a column whose numbers could be read both ways, such as 1,234. Without it
// the other columns decide; failing that `likely` does, and a warning says so.
void read_numbers(Table& table, DecimalMark stated, DecimalMark likely, const Limits& limits, Findings& faults);

}  // namespace tracegold
