// Tables with a comma, semicolon, tab or bar between cells, possibly under a title or several in one file.
#pragma once

#include <optional>
#include <string_view>

#include "model/table/table.hpp"

namespace tracegold {

struct Csv {
  Text text;
  char separator = ',';
  Findings faults;  // rows that do not have the header's number of cells
};

// Nothing where no separator gives a table. With `certain`, as for a file named .csv, weaker evidence will do.
std::optional<Csv> read_csv(std::string_view bytes, bool certain);

}  // namespace tracegold
