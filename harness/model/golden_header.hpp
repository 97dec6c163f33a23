// The first line of a golden in text: "# tracegold shape 3". Editors and merges may put blank lines above it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "model/golden_version.hpp"

namespace tracegold {

enum class HeaderKind : std::uint8_t { text, shape };

struct GoldenHeader {
  HeaderKind kind = HeaderKind::text;
  unsigned version = 0;  // may be of a later release
  std::uint32_t line = 1;
};

// In a golden of a binary format, which is JSON, the first object has the version under this key.
constexpr std::string_view kVersionKey = "tracegold";

std::string write_golden_header(HeaderKind kind, GoldenVersion version = kCurrentVersion);
// `start` is the start of a file.
std::optional<GoldenHeader> find_golden_header(std::string_view start);

// These throw Stop, for a golden of a later release and for a line that a merge conflict left.
GoldenVersion known_version(unsigned version);
void refuse_conflict_marker(std::string_view text, std::uint32_t line);

}  // namespace tracegold
