#include "input/io/inflate.hpp"

#include <isa-l/igzip_lib.h>

#include <algorithm>
#include <memory>

namespace tracegold {

Inflated inflate_block(std::string_view compressed, std::uint64_t most, std::string& out) {
  constexpr size_t kFirstStep = 4096;
  constexpr size_t kLargestStep = 1 << 20;
  const auto stream = std::make_unique<inflate_state>();
  isal_inflate_init(stream.get());
  stream->crc_flag = compressed.starts_with("\x1F\x8B") ? ISAL_GZIP : ISAL_ZLIB;
  stream->next_in = reinterpret_cast<std::uint8_t*>(const_cast<char*>(compressed.data()));  // it is only read
  stream->avail_in = static_cast<std::uint32_t>(compressed.size());
  out.clear();
  while (stream->block_state != ISAL_BLOCK_FINISH) {
    const size_t had = out.size();
    const size_t step = std::min(kFirstStep + had, kLargestStep);
    out.resize(had + step);
    stream->next_out = reinterpret_cast<std::uint8_t*>(&out[had]);
    stream->avail_out = static_cast<std::uint32_t>(step);
    const int outcome = isal_inflate(stream.get());
    out.erase(had + step - stream->avail_out);
    if (out.size() > most) return Inflated::too_large;
    if (outcome != ISAL_DECOMP_OK || (stream->avail_out > 0 && stream->block_state != ISAL_BLOCK_FINISH))
      return Inflated::damaged;
  }
  return Inflated::whole;
}

}  // namespace tracegold
