// The fields of a protobuf message, one at a time and without allocating. Damage throws protozero::exception.
#pragma once

#include <protozero/pbf_reader.hpp>

#include <algorithm>
#include <cstdint>
#include <string_view>
#include <vector>

namespace tracegold::proto {

enum class Wire : std::uint8_t { varint, fixed64, delimited, fixed32 };

struct Field {
  std::uint32_t number = 0;
  Wire wire = Wire::varint;
  bool taken = false;      // from a Message
  std::uint64_t bits = 0;  // of a varint or a fixed-width value
  std::string_view bytes;  // of a string or message
};

// A field's number and wire type in one, to switch on. With another wire type, a field is an unknown one.
constexpr std::uint32_t key(std::uint32_t number, Wire wire) { return number * 4 + static_cast<std::uint32_t>(wire); }
constexpr std::uint32_t key(const Field& field) { return key(field.number, field.wire); }
constexpr std::uint32_t varint(std::uint32_t number) { return key(number, Wire::varint); }
constexpr std::uint32_t fixed64(std::uint32_t number) { return key(number, Wire::fixed64); }
constexpr std::uint32_t delimited(std::uint32_t number) { return key(number, Wire::delimited); }

// Always inlined, since these are the innermost loop of reading, and g++ stops inlining in a library of this size.
class FieldReader {
 public:
  explicit FieldReader(std::string_view message) : reader_(message.data(), message.size()) {}

  // False at the end.
  [[gnu::always_inline]] bool next(Field& field) {
    if (!next_tag(field)) return false;
    read_value(field);
    return true;
  }

  // The two halves of `next`, for a field whose value may not be there.
  [[gnu::always_inline]] bool next_tag(Field& field) {
    if (!reader_.next()) return false;
    // The wire types that protozero accepts are 0, 1, 2 and 5.
    field = {reader_.tag(), static_cast<Wire>(std::min(static_cast<unsigned>(reader_.wire_type()), 3U))};
    return true;
  }
  [[gnu::always_inline]] void read_value(Field& field) {
    if (field.wire == Wire::varint) {
      field.bits = reader_.get_uint64();
    } else if (field.wire == Wire::delimited) {
      const protozero::data_view view = reader_.get_view();
      field.bytes = {view.data(), view.size()};
    } else {
      field.bits = field.wire == Wire::fixed64 ? reader_.get_fixed64() : reader_.get_fixed32();
    }
  }

  [[nodiscard]] std::string_view unread() const { return {reader_.data().data(), reader_.length()}; }

 private:
  protozero::pbf_reader reader_;
};

template <class Visit>
void for_each_field(std::string_view message, const Visit& visit) {
  FieldReader reader(message);
  for (Field field; reader.next(field);) visit(field);
}

// One element of a repeated varint or fixed64, or all of them where they are packed.
inline void append_numbers(const Field& field, Wire element, std::vector<std::uint64_t>& numbers) {
  if (field.wire == element) numbers.push_back(field.bits);
  if (field.wire != Wire::delimited) return;
  const char* const end = field.bytes.data() + field.bytes.size();
  for (const char* at = field.bytes.data(); at != end;) {
    if (element == Wire::varint) {
      numbers.push_back(protozero::decode_varint(&at, end));
      continue;
    }
    if (end - at < 8) throw protozero::end_of_buffer_exception();
    numbers.push_back(*protozero::const_fixed_iterator<std::uint64_t>(at));
    at += 8;
  }
}

}  // namespace tracegold::proto
