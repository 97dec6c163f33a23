// The fields of a file's outermost message, one at a time, for a file that is too large to hold.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "base/findings/finding.hpp"
#include "input/io/source.hpp"
#include "input/proto/wire.hpp"

namespace tracegold::proto {

// A format may have its own words for its fields.
struct DamageWording {
  std::string_view cut_short = "The protobuf ends early: the field that starts here is cut short.";
  std::string_view damaged = "The protobuf is damaged";
};

std::string describe_damage(const protozero::exception& problem, const DamageWording& wording = {});

// What it returns lives until it reads on.
class FieldStream {
 public:
  explicit FieldStream(const Source& source, const DamageWording& wording = {})
      : reader_(source), limits_(source.limits), wording_(wording) {}

  void seek(std::uint64_t offset);
  // Moves to the next field without reading it, and gives at least its first bytes. Empty at the end.
  std::string_view look_ahead() {
    constexpr size_t kLongestStart = 15;  // a tag, and a length or an integer
    at_ += std::exchange(size_, 0);
    if (buffer_.size() - at_ < kLongestStart) fill(0, kLongestStart);
    return {buffer_.data() + at_, buffer_.size() - at_};
  }
  // False at the end. Throws Stop for damage and past a limit.
  bool next(Field& field);

  // Of the current field.
  [[nodiscard]] std::string_view with_tag() const { return {buffer_.data() + at_, size_}; }
  [[nodiscard]] std::uint64_t offset() const { return start_ + at_; }
  [[nodiscard]] Place place() const;

 private:
  bool fill(size_t lead, std::uint64_t wanted);

  ByteReader reader_;
  Limits limits_;
  DamageWording wording_;
  std::string buffer_;
  std::uint64_t start_ = 0;  // of the buffer in the file
  size_t at_ = 0;            // of the current field in the buffer
  size_t size_ = 0;
};

}  // namespace tracegold::proto
