// Tells JSON, sound or malformed, from text that only begins as JSON does.
#pragma once

#include "input/formats/format.hpp"

namespace tracegold {

// Whether the brace that starts the line is closed at its end, and no earlier.
bool is_whole_object(std::string_view line);

// An object on each line, perhaps below comments, as perf stat -j writes.
bool is_json_lines(const Opening& opening);

// A program's own print of an object, such as { name: 'step' }, or a log whose first line is an object.
bool only_begins_like_json(const Opening& opening);

// Whether all that makes it binary is a few runs of zero bytes in text.
bool is_text_with_zeros(const Opening& opening);

// Whether its first line, below any comments, is one object with quoted keys.
bool starts_with_json_line(const Opening& opening);

// Throws Stop where a line that starts an object is not valid JSON.
void verify_json_lines(const Source& source);

}  // namespace tracegold
