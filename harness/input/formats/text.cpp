// Any text: aligned, pipe and boxed tables or CSV, and the lines around them.
#include "input/table/text.hpp"
#include "input/formats/format.hpp"
#include "input/formats/json_likeness.hpp"

namespace tracegold::format::text {
namespace {

Confidence recognise(const Opening& opening) {
  if ((opening.binary && !is_text_with_zeros(opening)) || opening.name.ends_with(".pb")) return Confidence::none;
  return opening.name.ends_with(".jsonl") || opening.name.ends_with(".ndjson") ? Confidence::certain
                                                                               : Confidence::fallback;
}

Document read(const Source& source, const ReadOptions& options) {
  if (first_line_of(source).is_object) verify_json_lines(source);
  Document document;
  document.text = read_text(source, {options.decimal, options.layouts, options.row_patterns}, document.faults);
  document.figures = labelled_figures(document.text);
  return document;
}

}  // namespace

Format entry() { return {"text", recognise, read}; }

}  // namespace tracegold::format::text
