#include "input/json/json_tables.hpp"

#include <fmt/format.h>

#include <algorithm>

#include <unordered_map>
#include <unordered_set>

#include "input/io/held_size.hpp"
#include "model/tree/hash.hpp"

namespace tracegold {
namespace {

// Records that share no keys would make a table of quadratic size. A cell takes 16 bytes, and this is 320 MB.
constexpr size_t kMostCells = 20'000'000;

// Each row and column has its JSON pointer, so one long key above many values is copied for each.
constexpr size_t kMostPointerBytes = 400'000'000;

void check_pointer_bytes(size_t bytes, std::uint32_t line) {
  if (bytes <= kMostPointerBytes) return;
  throw Stop(Rule::input_limit, {"", line},
             fmt::format("The paths to a table's rows or columns would take more than {} bytes, which is the limit.",
                         kMostPointerBytes));
}

void check_size(const Table& table, size_t rows) {
  check_held_columns(table.columns.size(), table.line);
  if (table.columns.size() * rows <= kMostCells) return;
  throw Stop(Rule::input_limit, {"", table.line},
             fmt::format("A table in this JSON would have more than {} cells, which is the limit.", kMostCells));
}

void collect_keys(const Value& object, Hash path, std::unordered_set<Hash>& keys, size_t& members) {
  for (const Value& item : object.items) {
    if (item.kind == Kind::object) collect_keys(item, combine(path, hash_of(item.key)), keys, members);
    if (is_container(item.kind)) continue;
    keys.insert(combine(path, hash_of(item.key)));
    ++members;
  }
}

class RecordTable {
 public:
  explicit RecordTable(size_t rows) : rows_(rows) { table_.rows.reserve(rows); }
  void add(const JsonRecord& record) {
    table_.rows.push_back({.line = record.value->line, .path = record.path});
    add_members(*record.value, "", "");
  }

  Table finish() {
    for (Row& row : table_.rows) row.cells.resize(table_.columns.size());
    return std::move(table_);
  }

 private:
  void add_members(const Value& object, const std::string& header, const std::string& path) {
    for (const Value& item : object.items) {
      if (item.kind == Kind::array) continue;
      const std::string item_path = child_path(path, item.key);
      const auto item_header = [&] { return (header.empty() ? "" : header + ".") + item.key.str(); };
      if (item.kind == Kind::object) {
        add_members(item, item_header(), item_path);
        continue;
      }
      auto column = by_path_.find(item_path);
      if (column == by_path_.end()) {
        column = by_path_.emplace(item_path, table_.columns.size()).first;
        table_.columns.push_back({item_header(), "", item_path});
        check_size(table_, rows_);
        check_pointer_bytes(pointer_bytes_ += item_path.size(), item.line);
      }
      std::vector<Cell>& cells = table_.rows.back().cells;
      cells.resize(table_.columns.size());
      cells[column->second] = make_cell(item.text);  // proto3 writes 64-bit integers as strings
    }
  }

  size_t rows_;
  size_t pointer_bytes_ = 0;
  Table table_{.from_json = true};
  std::unordered_map<std::string, size_t> by_path_;
};

}  // namespace

std::vector<JsonRecord> records_in(const Value& container, const std::string& path) {
  std::vector<JsonRecord> records;
  records.reserve(static_cast<size_t>(std::ranges::count(container.items, Kind::object, &Value::kind)));
  for (size_t i = 0; i < container.items.size(); ++i) {
    const Value& item = container.items[i];
    if (item.kind != Kind::object) continue;
    check_pointer_bytes(path.size() * records.size(), container.line);
    records.push_back({&item, child_path(path, step_to(container, i))});
  }
  return records;
}

bool share_their_keys(const std::vector<JsonRecord>& records) {
  constexpr size_t kFewKeys = 200;
  constexpr size_t kMostCellsPerMember = 8;
  std::unordered_set<Hash> keys;
  size_t members = 0;
  for (const JsonRecord& record : records) collect_keys(*record.value, 0, keys, members);
  return keys.size() <= kFewKeys || keys.size() * records.size() <= members * kMostCellsPerMember;
}

Table table_of_records(const std::vector<JsonRecord>& records) {
  RecordTable table(records.size());
  for (const JsonRecord& record : records) table.add(record);
  return table.finish();
}

Table read_data_table(const Value& value, const std::string& path) {
  Table table{.line = value.line, .from_json = true};
  for (const Value& column : member(value, "cols").items) {
    check_size(table, member(value, "rows").items.size());
    const std::string_view label = member(column, "label").text;
    table.columns.push_back({std::string(label.empty() ? column_id(column) : label), std::string(column_id(column)),
                             fmt::format("/c/{}/v", table.columns.size())});
  }
  for (const JsonRecord& record : records_in(member(value, "rows"), path + "/rows")) {
    Row row{.line = record.value->line, .path = record.path};
    for (const Value& cell : member(*record.value, "c").items) {
      row.cells.push_back(make_cell((cell.kind == Kind::object ? member(cell, "v") : cell).text));
    }
    row.cells.resize(table.columns.size());
    table.rows.push_back(std::move(row));
  }
  return table;
}

}  // namespace tracegold
