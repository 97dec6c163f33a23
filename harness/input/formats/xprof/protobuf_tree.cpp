#include "input/formats/xprof/protobuf_tree.hpp"

#include <algorithm>

namespace tracegold {
namespace {

Value take_cell(Message& record, const FieldColumn& column) {
  if (column.type == FieldColumn::Type::text) return text_value(record.take_bytes(column.field));
  if (column.type == FieldColumn::Type::real) return real_value(record.take_real(column.field));
  return make_number(std::to_string(record.take_integer(column.field)));
}

}  // namespace

Document document_of_fields(Value tree) {
  return {.binary = true, .figures = unnamed_measurements(tree), .tree = std::move(tree)};
}

Value data_table_of(Message& owner, std::uint32_t field, std::span<const FieldColumn> columns) {
  Value table = make_object();
  for (Value& list = add(table, "cols", make_array()); const FieldColumn& column : columns) {
    Value& described = list.items.emplace_back(make_object());
    add(described, "id", make_string(std::string(column.id)));
    add(described, "label", make_string(std::string(column.label)));
  }
  for (Value& rows = add(table, "rows", make_array()); const std::string_view bytes : owner.take_repeated(field)) {
    Message record = owner.open(bytes);
    Value& row = rows.items.emplace_back(make_object());
    Value& cells = add(row, "c", make_array());
    for (const FieldColumn& column : columns)
      add(cells.items.emplace_back(make_object()), "v", take_cell(record, column));
    keep_other_fields(row, record.rest());
  }
  keep_other_fields(table, owner.rest());
  return table;
}

}  // namespace tracegold
