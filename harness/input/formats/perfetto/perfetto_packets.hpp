// The packets of a Perfetto trace, one at a time. Those inside a compressed packet come in its place.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "input/proto/field_stream.hpp"

namespace tracegold::perfetto {

// It lives until the next one is read.
struct Packet {
  std::string_view bytes;
  std::uint64_t position = 0;  // the bytes of all packets before it, decompressed

  std::optional<std::uint64_t> timestamp;
  std::uint32_t clock = 0;
  std::uint32_t sequence = 0;
  std::uint32_t machine = 0;
  bool has_sequence = false;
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
  explicit PacketStream(const Source& source);

  // False at the end. Throws Stop for a file that is cut short and past a limit.
  bool next(Packet& packet);
  // Runs work that reads packets, and turns damage inside one into a Stop that has its offset.
  void guard(const std::function<void()>& work) const;

 private:
  bool next_stored(proto::Field& field);
  bool next_inflated(proto::Field& field);
  void inflate(std::string_view compressed);

  proto::FieldStream stored_;  // it stays at a compressed packet while those inside are read
  Limits limits_;
  std::string inflated_;
  proto::FieldReader inner_{""};  // in inflated_
  std::uint64_t position_ = 0;
  std::uint64_t packets_ = 0;
};

}  // namespace tracegold::perfetto
