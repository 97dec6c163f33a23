#include "checks/sql/connection.hpp"

#include <cmath>

namespace tracegold {

void require_sqlite(sqlite3* database, int status) {
  if (status == SQLITE_OK || status == SQLITE_ROW || status == SQLITE_DONE) return;
  if (status == SQLITE_NOMEM || status == SQLITE_TOOBIG) throw std::bad_alloc();
  throw BadQuery(std::string("SQLite failed: ") + sqlite3_errmsg(database) + ".");
}

SqlStatement prepare_own(sqlite3* database, const std::string& sql) {
  sqlite3_stmt* statement = nullptr;
  require_sqlite(database, sqlite3_prepare_v2(database, sql.c_str(), -1, &statement, nullptr));
  return SqlStatement(statement);
}

void execute_own(sqlite3* database, const std::string& sql) {
  require_sqlite(database, sqlite3_exec(database, sql.c_str(), nullptr, nullptr, nullptr));
}

void bind_datum(sqlite3_stmt* statement, int position, const Datum& datum) {
  const auto bind = [&]<class Held>(const Held& held) {
    if constexpr (std::is_same_v<Held, std::monostate>) {
      return sqlite3_bind_null(statement, position);
    } else if constexpr (std::is_same_v<Held, std::int64_t>) {
      return sqlite3_bind_int64(statement, position, held);
    } else if constexpr (std::is_same_v<Held, double>) {
      return sqlite3_bind_double(statement, position, held);
    } else {
      return sqlite3_bind_text64(statement, position, held.empty() ? "" : held.data(), held.size(), SQLITE_STATIC,
                                 SQLITE_UTF8);
    }
  };
  require_sqlite(sqlite3_db_handle(statement), std::visit(bind, datum.held));
}

std::string_view sql_text(sqlite3_value* value) {
  const auto* text = reinterpret_cast<const char*>(sqlite3_value_text(value));
  return text == nullptr ? "" : std::string_view(text, static_cast<size_t>(sqlite3_value_bytes(value)));
}

Value value_from_sql(sqlite3_value* value) {
  const int type = sqlite3_value_type(value);
  if (type == SQLITE_NULL) return {};
  if (type == SQLITE_INTEGER) return make_number(std::to_string(sqlite3_value_int64(value)));
  if (type == SQLITE_FLOAT) {
    // SQLite's own text has only 15 digits, and JSON has no other way to write infinity.
    const double real = sqlite3_value_double(value);
    if (std::isinf(real)) return make_number(real < 0 ? "-1e999" : "1e999");
    return make_number(to_string(shortest_decimal(real)));
  }
  return make_string(std::string(sql_text(value)));
}

}  // namespace tracegold
