// Tells JSON, sound or malformed, from text that only begins as JSON does.
#pragma once

#include "input/formats/format.hpp"

namespace tracegold {

// Whether the brace that starts the line is closed at its end, and no earlier.
bool is_whole_object(std::string_view line);

// The first line of a file below any comments, however long it is.
struct FirstLine {
  bool is_object = false;   // one whole object, whose keys are quoted
  bool has_events = false;  // it starts an object with the key "traceEvents". Nothing else is known then.
  bool is_export = false;   // of OpenTelemetry, which writes one on each line
  bool below_comment = false;
  bool is_last = true;
};
FirstLine first_line_of(const Source& source);

// An object on each line, perhaps below comments, as perf stat -j writes.
bool is_json_lines(const Source& source, const FirstLine& first);

// A program's own print of an object, such as { name: 'step' }, or a log whose first line is an object.
bool only_begins_like_json(const Opening& opening, const FirstLine& first);

// Whether all that makes it binary is a few runs of zero bytes in text.
bool is_text_with_zeros(const Opening& opening);

// Throws Stop where a line that starts an object is not valid JSON.
void verify_json_lines(const Source& source);

}  // namespace tracegold
