// SQLite's handles, and the conversions between its values and ours. Only this folder includes it.
#pragma once

#include <sqlite3.h>

#include <exception>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>

#include "base/text/pattern.hpp"
#include "checks/sql/query.hpp"

namespace tracegold {

struct SqliteRelease {
  void operator()(sqlite3* database) const { sqlite3_close_v2(database); }
  void operator()(sqlite3_stmt* statement) const { sqlite3_finalize(statement); }
};
using SqlDatabase = std::unique_ptr<sqlite3, SqliteRelease>;
using SqlStatement = std::unique_ptr<sqlite3_stmt, SqliteRelease>;

// For tracegold's own SQL, which fails only for want of memory: these then throw std::bad_alloc.
void require_sqlite(sqlite3* database, int status);
SqlStatement prepare_own(sqlite3* database, const std::string& sql);
void execute_own(sqlite3* database, const std::string& sql);

// Text is not copied.
void bind_datum(sqlite3_stmt* statement, int position, const Datum& datum);
// It lives as long as the value does.
std::string_view sql_text(sqlite3_value* value);
Value value_from_sql(sqlite3_value* value);

// What the functions that tracegold adds to SQL share.
struct SqlFunctions {
  const Queried* queried = nullptr;
  std::map<std::string, bool, std::less<>> keys_found;
  std::optional<Pattern> last_pattern;
};
void add_sql_functions(sqlite3* database, SqlFunctions& functions);

// The columns that a statement reads, by table.
using ColumnsRead = std::map<std::string, std::set<std::string, std::less<>>, std::less<>>;

void create_query_tables(sqlite3* database);
// Returns the positions of the outputs that gave a row. `pause` is called now and then, and may throw.
std::vector<size_t> fill_query_tables(sqlite3* database, const Queried& queried, const ColumnsRead& read,
                                      const std::function<void()>& pause);
void index_query_tables(sqlite3* database, const ColumnsRead& read, const std::string& sql);

// For the error that preparing `sql` has just given.
BadQuery explain_bad_sql(sqlite3* database, const std::string& sql);

}  // namespace tracegold
