#include "input/formats/samplers/firefox_table.hpp"

#include <fmt/format.h>

#include "base/text/quoting.hpp"

namespace tracegold::format::firefox {

const Value& Column::operator[](size_t row) const {
  static const Value none;
  if (list_ == nullptr || row >= list_->items.size()) return none;
  const Value& item = list_->items[row];
  if (!position_) return item;
  return *position_ < item.items.size() ? item.items[*position_] : none;
}

std::string Column::path_of(size_t row) const { return fmt::format("/{}/{}", list_->key, row); }

Table::Table(const Value& table, TreeReader& reader) : table_(table), reader_(reader), schema_(find(table, "schema")) {
  if (table.kind == Kind::null) return;
  if (schema_ != nullptr) {
    size_ = reader.need(table, "data", Kind::array).items.size();
    return;
  }
  const Value& length = reader.need(table, "length", Kind::number);
  const auto rows = whole_number_in(length);
  if (!rows) reader.refuse(length, "must be a number of rows.");
  size_ = *rows;
}

Column Table::optional(std::string_view name) const {
  if (schema_ != nullptr) {
    const auto position = whole_number_in(member(*schema_, name));
    return position ? Column(member(table_, "data"), position) : Column();
  }
  const Value& list = member(table_, name);
  return list.kind == Kind::array ? Column(list, std::nullopt) : Column();
}

Column Table::required(std::string_view name) const {
  if (size_ == 0 && (schema_ != nullptr || member(table_, name).items.empty())) return {};
  if (schema_ != nullptr) {
    const size_t position = whole_number_in(reader_.need(*schema_, name, Kind::number)).value_or(SIZE_MAX);
    for (const Value& row : member(table_, "data").items) {
      if (position >= row.items.size()) reader_.refuse(row, fmt::format("has no \"{}\".", name), Rule::stack_length);
    }
  } else if (const Value& list = reader_.need(table_, name, Kind::array); list.items.size() != size_) {
    reader_.refuse(list,
                   fmt::format("has {}, but its table has a length of {}.", counted(list.items.size(), "value"), size_),
                   Rule::stack_length);
  }
  return optional(name);
}

}  // namespace tracegold::format::firefox
