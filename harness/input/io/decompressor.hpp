// gzip, zstd and lz4 behind one interface. A file is one frame (in gzip, a member) or several in a row.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string_view>

namespace tracegold {

class Decompressor {
 public:
  struct Step {
    bool frame_ended = false;
    std::string_view damage;  // such as "its checksum is wrong"
  };

  virtual ~Decompressor() = default;
  [[nodiscard]] virtual std::string_view name() const = 0;
  // Whether a frame can start with this byte.
  [[nodiscard]] virtual bool may_start(char byte) const = 0;
  // Shortens both by what it read and wrote. After the end of a frame, it starts the next.
  virtual Step advance(std::string_view& in, std::span<char>& out) = 0;
};

constexpr size_t kCompressionMagicBytes = 4;

// Null for the start of a file that is not compressed.
std::unique_ptr<Decompressor> decompressor_for(std::string_view start);

// "trace.json" of "trace.json.gz", "trace.json.zst" or "trace.json.lz4".
std::string_view without_compression_suffix(std::string_view name);

}  // namespace tracegold
