// Finds the aligned and pipe tables among lines of text.
#pragma once

#include <string_view>
#include <vector>

#include "input/table/table_scan.hpp"

namespace tracegold {

// Cells are left as text. Rows that go on after a stray line, such as a log message, make a further table with the same
// header: the line may as well be the title of a section whose shares add up on their own.
Text read_printed(std::string_view bytes, const std::vector<RowLayout>& layouts, Findings& faults);

}  // namespace tracegold
