// The lines that open a golden in text, such as "# tracegold shape 4". Editors and merges may put blank lines above.
// What the number means is known only to golden/stored/.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace tracegold {

enum class HeaderKind : std::uint8_t { text, shape };

struct GoldenHeader {
  HeaderKind kind = HeaderKind::text;
  std::uint32_t line = 1;  // its last
};

// `start` is the start of a file.
std::optional<GoldenHeader> find_golden_header(std::string_view start);

// Throws Stop for a line that a merge conflict left.
void refuse_conflict_marker(std::string_view text, std::uint32_t line);

}  // namespace tracegold
