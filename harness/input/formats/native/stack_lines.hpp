// The lines of a text of stacks, one at a time, so that the file need not be in memory. They are also its exact golden.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "input/formats/format.hpp"
#include "input/io/line_reader.hpp"

namespace tracegold {

// The start of a text, without a byte-order mark and with a line feed at the end of each line. A header can be longer
// than an Opening's head, so where the text starts with one, this is its first megabyte.
std::string first_lines_of(const Opening& opening, bool has_header);

class StackLines {
 public:
  StackLines(const Source& source, const ReadOptions& options);

  // Moves to the next line, which may be blank. Throws Stop past a limit.
  bool next();
  // Without the blanks at its end. Bytes that are not UTF-8 are spelled out, since a name can be any bytes.
  [[nodiscard]] std::string_view text() const { return text_; }
  [[nodiscard]] Place place() const { return {"", number()}; }
  [[nodiscard]] std::uint32_t number() const { return lines_.number(); }
  // Whether the file ends in it, before any line feed.
  [[nodiscard]] bool is_unended() const { return lines_.is_unended(); }

  // In the golden, the present line belongs to the one above it.
  void indent();
  // The present line makes no sense.
  void reject();

  // With the lines and their faults. `expected` says what a line should be, such as "a sample".
  Document finish(std::string_view expected);

 private:
  void keep();

  LineReader lines_;
  Limits limits_;
  bool must_keep_;
  std::string spelled_;
  std::string_view text_;
  bool cut_ = false;
  size_t kept_bytes_ = 0;
  Instances rejected_;
  Instances zeros_;
  Document document_;
};

}  // namespace tracegold
