// An SQLite file as stored rows. The file is not trusted: nothing is written or looked for beside it, and none of its
// own SQL runs, whether in a view, a trigger, a virtual table or a computed column.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "input/io/source.hpp"
#include "model/tree/value.hpp"

struct sqlite3;
struct sqlite3_stmt;

namespace tracegold::format::sqlite {

constexpr std::string_view kMagic{"SQLite format 3\0", 16};
constexpr size_t kHeaderBytes = 100;

std::optional<std::int64_t> integer_in(const Value& cell);

// A row is an object with a member for each cell that is not NULL. Reading throws Stop for damage and past a limit.
class Database {
 public:
  explicit Database(const Source& source);

  // Every table, index, view and trigger, with the SQL that made it.
  [[nodiscard]] const Value& definitions() const { return definitions_; }
  // In the order of their names.
  [[nodiscard]] std::vector<std::string> tables() const;
  [[nodiscard]] bool has_table(std::string_view table) const { return tables_.contains(table); }
  [[nodiscard]] bool has_column(std::string_view table, std::string_view column) const;

  // Each takes a table that is absent for an empty one.
  void for_each_row(std::string_view table, const std::function<void(Value)>& visit);
  Value row_at(std::string_view table, size_t position);
  // The first row that has the integer `key` in `column`, or null.
  Value find_row(std::string_view table, std::string_view column, const Value& key);

 private:
  struct Close {
    void operator()(sqlite3* connection) const;
    void operator()(sqlite3_stmt* statement) const;
  };
  using Statement = std::unique_ptr<sqlite3_stmt, Close>;
  using Index = std::vector<std::pair<std::int64_t, size_t>>;  // keys with their positions, sorted

  struct Table {
    std::string name;
    std::vector<std::string> columns;
    // Made when a row is first asked for by its position or key.
    bool is_addressable = false;
    Statement by_rowid;
    std::vector<std::int64_t> rowids;
    std::vector<Value> held;  // where it has no rowids
    std::map<std::string, Index, std::less<>> indexes;
  };

  void open(const Source& source);
  void read_definitions();
  Statement prepare(const std::string& sql, const std::string& place);
  bool step(sqlite3_stmt* statement, const std::string& place);
  void scan(const Table& table, const std::string& columns, const std::function<void(sqlite3_stmt*)>& visit);
  void make_addressable(Table& table);

  Limits limits_;
  std::uint64_t size_ = 0;
  std::string image_;  // of a file that is not read in place
  std::unique_ptr<sqlite3, Close> connection_;
  Value definitions_ = make_array();
  std::map<std::string, Table, std::less<>> tables_;
  std::uint64_t held_cells_ = 0;
};

}  // namespace tracegold::format::sqlite
