// The lines of a source, one at a time. Only the present one is held.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "input/io/source.hpp"

namespace tracegold {

// Appends about `count` bytes, with a line feed for each carriage return that stands alone. Returns whether there were
// any.
bool append_lines(ByteReader& bytes, std::string& text, size_t count);

enum class LineEnds : std::uint8_t { line_feed, also_lone_return };

class LineReader {
 public:
  LineReader(const Source& source, LineEnds ends) : bytes_(source), limits_(source.limits), ends_(ends) {}

  // Without its line feed and a byte-order mark, and valid until the next call. Blanks after the last line feed are no
  // line. Throws Stop for a line that is past the limit for documents.
  std::optional<std::string_view> next();
  [[nodiscard]] std::uint32_t number() const { return number_; }
  // Whether the file ends in the present line, before any line feed.
  [[nodiscard]] bool is_unended() const { return is_unended_; }

 private:
  bool read_more();

  ByteReader bytes_;
  Limits limits_;
  LineEnds ends_;
  std::string pending_;
  size_t start_ = 0;  // of the next line in pending_
  std::uint32_t number_ = 0;
  bool is_unended_ = false;
};

}  // namespace tracegold
