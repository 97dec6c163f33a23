// The packets of a Perfetto trace, one at a time. Those inside a compressed packet come in its place.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "input/io/source.hpp"

namespace tracegold::perfetto {

// It lives until the next one is read.
struct Packet {
  std::string_view bytes;
  std::uint64_t position = 0;  // the bytes of all packets before it, decompressed

  std::optional<std::uint64_t> timestamp;
  std::uint32_t clock = 0;
  std::uint32_t sequence = 0;
  std::uint32_t machine = 0;
  bool clears_state = false;
  bool needs_state = false;
  bool follows_loss = false;
  std::string_view interned;
  std::optional<std::string_view> defaults;
  std::optional<std::string_view> snapshot;

  std::uint32_t kind = 0;  // the number of the field that has its payload, or zero
  std::string_view payload;
};

class PacketStream {
 public:
  explicit PacketStream(const Source& source) : reader_(source), limits_(source.limits) {}

  // False at the end. Throws Stop for a file that is cut short and past a limit.
  bool next(Packet& packet);
  // Runs work that reads packets, and turns damage inside one into a Stop that has its offset.
  void guard(const std::function<void()>& work) const;

 private:
  bool next_stored(std::string_view& bytes);
  bool next_inflated(std::string_view& bytes);
  void inflate(std::string_view compressed);
  void fill(std::uint64_t wanted);
  [[nodiscard]] Place place() const;

  ByteReader reader_;
  Limits limits_;
  std::string buffer_;
  size_t used_ = 0;
  std::uint64_t buffer_offset_ = 0;
  std::uint64_t packet_offset_ = 0;  // in the file; of the compressed packet for one inside it
  std::string inflated_;
  size_t inflated_used_ = 0;
  std::uint64_t position_ = 0;
  std::uint64_t packets_ = 0;
};

}  // namespace tracegold::perfetto
