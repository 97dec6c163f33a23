// Protobuf messages without their schema. A format takes the fields that it knows, and keeps the rest by number.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "input/proto/wire.hpp"
#include "model/table/table.hpp"
#include "model/tree/value.hpp"

namespace tracegold {

// The key of the fields that a format did not take.
constexpr std::string_view kOtherFields = "other fields";

class Message {
 public:
  using Wire = proto::Wire;
  using Field = proto::Field;

  // `file` is the whole input, for the position of a fault. Throws Stop where the message is damaged or cut short.
  Message(std::string_view bytes, std::string_view file);
  explicit Message(std::vector<Field> fields) : fields_(std::move(fields)) {}
  // For recognising a file that may be damaged: the fields before the damage, and as much of a cut one as there is.
  static Message start_of(std::string_view bytes);

  [[nodiscard]] const std::vector<Field>& fields() const { return fields_; }
  [[nodiscard]] bool has(std::uint32_t number) const;
  // Of the first such field, which is not taken by this.
  [[nodiscard]] std::string_view peek(std::uint32_t number) const;

  // Each takes the first such field that is left and has the right wire type. Without one it gives zero or an empty
  // value, as proto3 does.
  std::int64_t take_integer(std::uint32_t number);
  double take_real(std::uint32_t number);
  std::string_view take_bytes(std::uint32_t number);
  Message take_message(std::uint32_t number) { return open(take_bytes(number)); }
  // Of bytes that were taken from it.
  [[nodiscard]] Message open(std::string_view bytes) const { return {bytes, file_}; }

  // Takes up to `count` such fields, in one pass.
  void take_first(size_t count, std::uint32_t number, Wire wire);
  // These take all such fields.
  std::vector<std::string_view> take_repeated(std::uint32_t number);
  std::vector<std::uint64_t> take_integers(std::uint32_t number);

  // The fields that were not taken, by number. Those that repeat are a list.
  [[nodiscard]] Value rest() const;

 private:
  Message() = default;
  // Returns the problem, or nothing. `unread` is then the number of bytes from the start of the field that has it.
  std::string parse(std::string_view bytes, size_t& unread);
  const Field* take(std::uint32_t number, Wire wire);
  [[nodiscard]] Value rest(size_t depth) const;
  static Value value_of(const Field& field, size_t depth);

  std::vector<Field> fields_;
  std::string_view file_;
};

// Of a repeated field of integers, which may be packed or not. False for a field of another wire type.
bool append_integers(const Message::Field& field, std::vector<std::uint64_t>& integers);

// Whether the bytes are UTF-8 without control characters, line ends aside.
bool is_plain_text(std::string_view bytes);

// A value that is not finite is spelled as Python writes it.
Value real_value(double value);
// With bytes that are not UTF-8 spelled out.
Value text_value(std::string_view bytes);
// In hexadecimal, or where there are many, as their number and checksum.
Value bytes_value(std::string_view bytes);

// Adds the members of `rest` to the object's other fields, under `name` where they are of a message inside it.
void keep_other_fields(Value& object, Value rest, std::string_view name = "");
// The floating-point numbers among all other fields. Whatever they are called, they are measurements.
std::vector<Figure> unnamed_measurements(const Value& tree);

}  // namespace tracegold
