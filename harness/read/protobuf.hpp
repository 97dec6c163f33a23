// Protobuf messages without their schema: fields by number, read when they are asked for.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace tracegold {

class Message {
 public:
  struct Field {
    std::uint32_t number = 0;
    std::uint64_t bits = 0;  // of a varint or a fixed-width value
    std::string_view bytes;  // of a string or message
    bool delimited = false;
  };

  // `file` is the whole input, for the position of a fault. Throws Stop where the message is damaged or cut short.
  Message(std::string_view bytes, std::string_view file);

  [[nodiscard]] const std::vector<Field>& fields() const { return fields_; }
  [[nodiscard]] bool has(std::uint32_t number) const { return find(number) != nullptr; }

  // An absent field reads as zero or empty, as in proto3.
  [[nodiscard]] std::int64_t integer(std::uint32_t number) const;
  [[nodiscard]] double real(std::uint32_t number) const;
  [[nodiscard]] std::string_view text(std::uint32_t number) const;
  [[nodiscard]] Message message(std::uint32_t number) const { return {text(number), file_}; }
  [[nodiscard]] std::vector<Message> messages(std::uint32_t number) const;

 private:
  [[nodiscard]] const Field* find(std::uint32_t number) const;

  std::vector<Field> fields_;
  std::string_view file_;
};

}  // namespace tracegold
