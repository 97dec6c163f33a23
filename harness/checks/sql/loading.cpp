// Makes the tables in SQLite, fills those that a query reads, and indexes them for its joins.
#include <fmt/format.h>

#include <algorithm>

#include "base/text/strings.hpp"
#include "checks/sql/connection.hpp"
#include "checks/sql/tables.hpp"

namespace tracegold {
namespace {

// A column without a type changes no value. One of text also equals a number, as in `track = 7`.
std::string_view type_in_sql(const QueryTable& table, std::string_view column) {
  if (column == "id" && table.has_unique_ids) return "INTEGER PRIMARY KEY";
  if (holds_ids(column)) return "INTEGER";
  return column == "process" || column == "track" || column == "name" ? "TEXT" : "";
}

// Whether it reads more than one table, or one twice. An index costs more than a single pass saves.
bool has_join(sqlite3* database, const std::string& sql) {
  constexpr int kDetail = 3;
  const SqlStatement plan = prepare_own(database, "EXPLAIN QUERY PLAN " + sql);
  size_t loops = 0;
  while (sqlite3_step(plan.get()) == SQLITE_ROW) {
    const std::string_view step = sql_text(sqlite3_column_value(plan.get(), kDetail));
    const bool reads_table = step.starts_with("SCAN") || step.starts_with("SEARCH");
    if (reads_table && !contains(step, "(subquery") && !contains(step, "CONSTANT ROW")) ++loops;
  }
  return loops > 1;
}

// As SQL literals, with their quotes.
std::set<std::string> keys_given_to_arg(std::string_view sql) {
  static const Pattern call(R"((?i)\barg\s*\([^,()]*,\s*('(?:[^']|'')*')\s*\))");
  std::set<std::string> keys;
  while (const auto found = call.groups(sql)) {
    const std::string_view key = found->front();
    keys.emplace(key);
    sql.remove_prefix(sql.find(key) + key.size());
  }
  return keys;
}

}  // namespace

void create_query_tables(sqlite3* database) {
  for (const QueryTable& table : query_tables()) {
    std::vector<std::string> columns;
    for (const std::string_view column : table.columns)
      columns.push_back(fmt::format("{} {}", column, type_in_sql(table, column)));
    execute_own(database, fmt::format("CREATE TABLE {}({})", table.name, join(columns, ", ")));
  }
}

std::vector<size_t> fill_query_tables(sqlite3* database, const Queried& queried, const ColumnsRead& read,
                                      const std::function<void()>& pause) {
  constexpr size_t kRowsBetweenPauses = 4096;
  std::set<size_t> giving;
  execute_own(database, "BEGIN");
  for (const QueryTable& table : query_tables()) {
    const auto wanted = read.find(table.name);
    if (wanted == read.end()) continue;
    const auto wants = [&](std::string_view column) { return wanted->second.contains(column); };
    std::vector<size_t> positions;
    std::vector<std::string> names;
    for (size_t i = 0; i < table.columns.size(); ++i) {
      if (i != 1 && !wants(table.columns[i])) continue;  // the second is the id, which gives a row its place
      positions.push_back(i);
      names.emplace_back(table.columns[i]);
    }
    const SqlStatement insert =
        prepare_own(database, fmt::format("INSERT INTO {}({}) VALUES ({})", table.name, join(names, ", "),
                                          join(std::vector<std::string>(names.size(), "?"), ", ")));
    for (size_t i = 0; i < queried.outputs().size(); ++i) {
      const Datum file = queried.outputs()[i].profile().file;
      size_t rows = 0;
      const auto add_row = [&](std::initializer_list<Datum> row) {
        int bound = 0;
        for (const size_t position : positions)
          bind_datum(insert.get(), ++bound, position == 0 ? file : std::data(row)[position - 1]);
        require_sqlite(database, sqlite3_step(insert.get()));
        sqlite3_reset(insert.get());
        if (++rows % kRowsBetweenPauses == 0) pause();
      };
      table.fill(queried.outputs()[i], {add_row, wants});
      if (rows > 0) giving.insert(i);
    }
  }
  execute_own(database, "COMMIT");
  return {giving.begin(), giving.end()};
}

void index_query_tables(sqlite3* database, const ColumnsRead& read, const std::string& sql) {
  if (!has_join(database, sql)) return;
  size_t indexes = 0;
  for (const QueryTable& table : query_tables()) {
    const auto wanted = read.find(table.name);
    if (wanted == read.end()) continue;
    const auto add_index = [&](std::string_view on) {
      execute_own(database, fmt::format("CREATE INDEX index_{} ON {}({})", ++indexes, table.name, on));
    };
    for (const std::string_view column :
         {"parent", "from_id", "to_id", "name", "path", "start_ns", "value", "row_no"}) {
      if (wanted->second.contains(column)) add_index(column);
    }
    if (!wanted->second.contains("id")) continue;
    if (!table.has_unique_ids) add_index("id");
    // SQLite makes indexes of its own for a join on columns, but not for one on a function.
    if (table.name != "spans" && table.name != "instants" && table.name != "json") continue;
    for (const std::string& key : keys_given_to_arg(sql)) add_index(fmt::format("arg(id, {})", key));
  }
  execute_own(database, "ANALYZE");
}

}  // namespace tracegold
