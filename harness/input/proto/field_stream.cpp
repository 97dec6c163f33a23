#include "input/proto/field_stream.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace tracegold::proto {

std::string describe_damage(const protozero::exception& problem, const DamageWording& wording) {
  const bool is_cut = dynamic_cast<const protozero::end_of_buffer_exception*>(&problem) != nullptr;
  return is_cut ? std::string(wording.cut_short) : fmt::format("{}: {}.", wording.damaged, problem.what());
}

Place FieldStream::place() const { return {fmt::format("byte {}", offset())}; }

void FieldStream::seek(std::uint64_t offset) {
  if (offset < start_ || offset > start_ + buffer_.size()) {
    reader_.seek(start_ = offset);
    buffer_.clear();
  }
  at_ = offset - start_;
  size_ = 0;
}

bool FieldStream::next(Field& field) {
  const std::string_view ahead = look_ahead();
  try {
    FieldReader reader(ahead);
    if (!reader.next_tag(field)) return false;
    const bool has_length = field.wire == Wire::delimited;
    if (!has_length) reader.read_value(field);
    const char* content = reader.unread().data();
    const std::uint64_t length = has_length ? protozero::decode_varint(&content, ahead.data() + ahead.size()) : 0;
    const auto lead = static_cast<size_t>(content - ahead.data());
    if (ahead.size() - lead < length && !fill(lead, std::min(length, limits_.document_bytes)))
      throw protozero::end_of_buffer_exception();
    if (length > limits_.document_bytes) refuse(limits_, &Limits::document_bytes, place());
    size_ = lead + length;
    field.bytes = {buffer_.data() + at_ + lead, length};
    return true;
  } catch (const protozero::exception& problem) {
    throw Stop(Rule::file_malformed, place(), describe_damage(problem, wording_));
  }
}

// Until `wanted` bytes follow the first `lead` of the field. In steps, so that a damaged length costs no more memory
// than the file has bytes.
bool FieldStream::fill(size_t lead, std::uint64_t wanted) {
  constexpr size_t kStep = 64 << 10;
  buffer_.erase(0, at_);
  start_ += std::exchange(at_, 0);
  while (buffer_.size() - lead < wanted) {
    if (reader_.append_to(buffer_, kStep) == 0) return false;
  }
  return true;
}

}  // namespace tracegold::proto
