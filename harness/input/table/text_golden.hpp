// The form in which text and its tables are stored as a golden. It is read back without any guessing:
//
//   # tracegold text 4
//   > a line of text
//   ! Header | Header
//   | cell   | cell
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "model/table/table.hpp"

namespace tracegold {

// Without the header, which is the store's to write.
std::string write_text_golden(const Text& text);

// For bytes that have its header. Throws Stop where they are damaged .
Text read_text_golden(std::string_view bytes);

}  // namespace tracegold
