// Tells from the first records of a text whether it is CSV, which separator it has, and which record is its header.
#pragma once

#include <optional>
#include <string_view>

#include "input/table/csv_records.hpp"

namespace tracegold {

struct CsvLayout {
  char separator = ',';
  size_t header = 0;       // index of the record
  size_t usual_width = 0;  // that of the most records
  size_t cells = 0;        // that it puts under the header, of the records that were looked at
};

// With `certain`, as for a file named .csv, weaker evidence will do.
std::optional<CsvLayout> guess_csv_layout(std::string_view bytes, bool certain);

// Units alone, such as "ms,B,GB/s,cycle", of which one is known and stands above a number.
bool states_units(const CsvRecord& record, const CsvRecord& below);

// Nsight Compute stops most rows early, with a separator after their last cell. A row that lost a cell has none.
bool stops_early(const CsvRecord& row, const CsvRecord& header);

}  // namespace tracegold
