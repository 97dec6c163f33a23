// A table of a Firefox profile. The processed format has a list for each column, and Gecko's has a "schema" and a list
// for each row.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "input/formats/samplers/tree_reader.hpp"

namespace tracegold::format::firefox {

class Column {
 public:
  Column() = default;
  Column(const Value& list, std::optional<size_t> position) : list_(&list), position_(position) {}

  [[nodiscard]] bool exists() const { return list_ != nullptr; }
  // Null where there is no such cell.
  const Value& operator[](size_t row) const;
  // The JSON pointer of a cell, from the table's.
  [[nodiscard]] std::string path_of(size_t row) const;

 private:
  const Value* list_ = nullptr;
  std::optional<size_t> position_;  // in each row
};

class Table {
 public:
  // Null is a table without rows.
  Table(const Value& table, TreeReader& reader);

  [[nodiscard]] size_t size() const { return size_; }
  [[nodiscard]] Column optional(std::string_view name) const;
  // Throws Stop unless each row has this cell, and there are no more.
  [[nodiscard]] Column required(std::string_view name) const;

 private:
  const Value& table_;
  TreeReader& reader_;
  const Value* schema_;
  size_t size_ = 0;
};

}  // namespace tracegold::format::firefox
