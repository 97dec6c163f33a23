// Which release's reading of an output a golden holds. An output is read that way again to be compared with it, so a
// golden keeps passing, and keeps seeing what it saw, when formats and dialects are added or learn more.
#pragma once

#include <cstdint>

namespace tracegold {

enum class GoldenVersion : std::uint8_t { one = 1, two, three };

constexpr GoldenVersion kCurrentVersion = GoldenVersion::three;

}  // namespace tracegold
