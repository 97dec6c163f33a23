#include "model/tree/data_table.hpp"

#include <set>

namespace tracegold {

std::string_view column_id(const Value& column) {
  const std::string_view id = member(column, "id").text;
  return id.empty() ? member(column, "label").text.view() : id;
}

bool is_data_table(const Value& value) {
  const Value& columns = member(value, "cols");
  return columns.kind == Kind::array && !columns.items.empty() && !column_id(columns.items[0]).empty();
}

void name_data_table_cells(Value& value) {
  Value* rows = is_data_table(value) ? find(value, "rows") : nullptr;
  if (rows == nullptr) {
    for (Value& item : value.items) name_data_table_cells(item);
    return;
  }
  const std::vector<Value>& columns = member(value, "cols").items;
  std::set<std::string_view> ids;
  for (const Value& column : columns) ids.insert(column_id(column));
  for (Value& row : rows->items) {
    Value* cells = find(row, "c");
    if (cells == nullptr || cells->kind != Kind::array || cells->items.size() != ids.size() ||
        ids.size() != columns.size())
      continue;
    cells->kind = Kind::object;
    for (size_t i = 0; i < columns.size(); ++i) {
      Value& cell = cells->items[i];
      if (cell.items.size() == 1 && cell.items[0].key == "v") cell = Value(cell.items[0]);
      cell.key = column_id(columns[i]);
    }
  }
}

}  // namespace tracegold
