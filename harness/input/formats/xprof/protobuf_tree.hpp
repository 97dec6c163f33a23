// What the formats of protobufs share: their tree has every field, and golden version 1 had only some of them.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "input/formats/format.hpp"
#include "input/proto/protobuf.hpp"

namespace tracegold {

// Renders messages as values. For golden version 1 it leaves out the fields that were not taken.
class TreeWriter {
 public:
  TreeWriter(const Source& source, const ReadOptions& options) : bytes_(read_all(source)), version_(options.version) {}

  [[nodiscard]] bool is_whole() const { return version_ > GoldenVersion::one; }
  [[nodiscard]] Message root() const { return open(bytes_); }
  [[nodiscard]] Message open(std::string_view message) const { return {message, bytes_}; }

  // `name` is for a message that has no object of its own.
  void keep_rest(Value& object, const Message& message, std::string_view name = "") const {
    if (is_whole()) keep_other_fields(object, message.rest(), name);
  }

  [[nodiscard]] Document finish(Value tree) const;

 private:
  std::string bytes_;
  GoldenVersion version_;
};

struct FieldColumn {
  enum class Type : std::uint8_t { integer, real, text };

  std::uint32_t field;
  Type type;
  std::string_view id;
  std::string_view label;
  GoldenVersion since = GoldenVersion::one;
};

// The repeated field of `owner` as a DataTable, which is how the same table looks when it is exported as JSON.
Value data_table_of(const TreeWriter& writer, Message& owner, std::uint32_t field,
                    std::span<const FieldColumn> columns);

}  // namespace tracegold
