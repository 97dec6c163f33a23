// From bytes to a profile: read, recognise the dialect, describe, then apply what the user declared.
#pragma once

#include <memory>

#include "input/dialects/declaration.hpp"
#include "input/formats/format.hpp"

namespace tracegold {

struct Needs {
  bool plain = false;          // as in ReadOptions
  bool all_arguments = false;  // as for a shape; the rules need only those that some dialect names
  EventSink records;
  bool only_typed = false;  // as for the rules and a shape, which do not look at a trace's tree
};

// Whether it is text or JSON that was read as more than that.
bool may_be_plain(const Document& document);

// With what the dialects and the user know of how to read.
ReadOptions read_options(const Declaration& declaration, const Needs& needs);

// Both throw Stop for malformed input, past a limit, and where the declaration does not fit.
Profile describe_document(std::shared_ptr<const Document> document, const Declaration& declaration);
Profile load_profile(const Source& source, const Declaration& declaration, const Needs& needs = {});

// Puts the lines of a text that its dialect prints in no set order into one, without describing the rest.
void tidy_text(Document& document);

}  // namespace tracegold
