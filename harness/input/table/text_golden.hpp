// The form in which text and its tables are stored as a golden. It is read back without any guessing:
//
//   # tracegold text 3
//   > a line of text
//   ! Header | Header
//   | cell   | cell
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "model/table/table.hpp"

namespace tracegold {

std::string write_text_golden(const Text& text);

// For bytes that have its header. Throws Stop where they are damaged or of a later version.
Text read_text_golden(std::string_view bytes);

}  // namespace tracegold
