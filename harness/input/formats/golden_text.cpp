// The exact golden of a text, which can be checked and compared as the text itself can.
#include "input/formats/format.hpp"
#include "input/table/text_golden.hpp"
#include "model/golden_header.hpp"

namespace tracegold::format::golden_text {
namespace {

Confidence recognise(const Opening& opening) {
  return find_golden_header(opening.head) ? Confidence::certain : Confidence::none;
}

Document read(const Source& source, const ReadOptions& /*options*/) {
  Document document{.text = read_text_golden(read_all(source))};
  document.figures = labelled_figures(document.text);
  return document;
}

}  // namespace

Format entry() { return {"golden-text", recognise, read}; }

}  // namespace tracegold::format::golden_text
