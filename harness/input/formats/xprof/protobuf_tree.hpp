// What the formats of protobufs share: a tree that has every field.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "input/formats/format.hpp"
#include "input/proto/protobuf.hpp"

namespace tracegold {

// The tree is tracegold's own rendering of the file.
Document document_of_fields(Value tree);

struct FieldColumn {
  enum class Type : std::uint8_t { integer, real, text };

  std::uint32_t field;
  Type type;
  std::string_view id;
  std::string_view label;
};

// The repeated field of `owner` as a DataTable, which is how the same table looks when it is exported as JSON.
Value data_table_of(Message& owner, std::uint32_t field, std::span<const FieldColumn> columns);

}  // namespace tracegold
