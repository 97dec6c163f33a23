#include "input/formats/xprof/protobuf_tree.hpp"

#include <algorithm>

#include "input/formats/version_stamp.hpp"

namespace tracegold {
namespace {

Value take_cell(Message& record, const FieldColumn& column) {
  if (column.type == FieldColumn::Type::text) return text_value(record.take_bytes(column.field));
  if (column.type == FieldColumn::Type::real) return real_value(record.take_real(column.field));
  return make_number(std::to_string(record.take_integer(column.field)));
}

}  // namespace

Document TreeWriter::finish(Value tree) const {
  if (is_whole()) stamp_version(tree.kind == Kind::array ? tree.items[0] : tree, version_);
  return {.binary = true, .figures = unnamed_measurements(tree), .tree = std::move(tree)};
}

Value data_table_of(const TreeWriter& writer, Message& owner, std::uint32_t field,
                    std::span<const FieldColumn> columns) {
  std::vector<FieldColumn> shown;
  std::ranges::copy_if(columns, std::back_inserter(shown), [&](const FieldColumn& column) {
    return writer.is_whole() || column.since == GoldenVersion::one;
  });
  Value table = make_object();
  for (Value& list = add(table, "cols", make_array()); const FieldColumn& column : shown) {
    Value& described = list.items.emplace_back(make_object());
    add(described, "id", make_string(std::string(column.id)));
    add(described, "label", make_string(std::string(column.label)));
  }
  for (Value& rows = add(table, "rows", make_array()); const std::string_view bytes : owner.take_repeated(field)) {
    Message record = writer.open(bytes);
    Value& row = rows.items.emplace_back(make_object());
    Value& cells = add(row, "c", make_array());
    for (const FieldColumn& column : shown)
      add(cells.items.emplace_back(make_object()), "v", take_cell(record, column));
    writer.keep_rest(row, record);
  }
  writer.keep_rest(table, owner);
  return table;
}

}  // namespace tracegold
