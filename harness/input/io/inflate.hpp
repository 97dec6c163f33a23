// A block of compressed bytes inside a file.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace tracegold {

enum class Inflated : std::uint8_t { whole, damaged, too_large };

// Replaces `out` with what a zlib or gzip stream holds, and stops soon after `most` bytes.
Inflated inflate_block(std::string_view compressed, std::uint64_t most, std::string& out);

}  // namespace tracegold
