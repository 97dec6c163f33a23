// Looks at a source that may be too large to hold in memory. These throw Stop as ByteReader does.
#pragma once

#include <functional>
#include <string_view>

#include "input/io/source.hpp"

namespace tracegold {

constexpr size_t kPieceBytes = 256 << 10;

// All pieces but the last have kPieceBytes. The text lives only during the call.
void for_each_piece(const Source& source, const std::function<void(std::string_view)>& visit);
// Without their line ends, which may be CRLF.
void for_each_source_line(const Source& source, const std::function<void(std::string_view)>& visit);
// Those that do not overlap. An empty text has none.
size_t count_occurrences(const Source& source, std::string_view text);

}  // namespace tracegold
