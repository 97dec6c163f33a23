// Turns SQLite's short complaints into messages with a place and a suggestion.
#include <fmt/format.h>

#include <algorithm>

#include "base/text/strings.hpp"
#include "base/text/suggestion.hpp"
#include "base/text/utf8.hpp"
#include "checks/sql/connection.hpp"
#include "checks/sql/tables.hpp"

namespace tracegold {
namespace {

// The SQL around the offset, with a caret below it.
std::string point_into(const std::string& sql, size_t offset) {
  constexpr size_t kContext = 40;
  const size_t line = offset == 0 ? 0 : sql.rfind('\n', offset - 1) + 1;
  size_t first = std::max(line, offset - std::min(offset, kContext));
  size_t last = std::min({sql.find('\n', offset), sql.size(), offset + kContext});
  while (first > line && continues_code_point(sql[first])) --first;
  while (last < sql.size() && continues_code_point(sql[last])) ++last;
  const std::string before = (first > line ? "..." : "") + printable(sql.substr(first, offset - first));
  return fmt::format("\n| {}{}\n| {}^", before, sql.substr(offset, last - offset),
                     std::string(count_code_points(before), ' '));
}

std::string advice_on_column(const std::string& sql, std::string_view column) {
  std::vector<std::string> columns;
  std::string listing;
  for (const QueryTable* table : tables_named_in(sql)) {
    const std::vector<std::string> own(table->columns.begin(), table->columns.end());
    columns.insert(columns.end(), own.begin(), own.end());
    listing += fmt::format("\n{} has {}.", table->name, join(own, ", "));
  }
  const std::string name(split(column, '.').back());
  return (std::ranges::count(columns, name) > 0 ? "" : suggest(name, columns)) + listing;
}

std::string advice_on_table(std::string_view table) {
  std::vector<std::string> names;
  for (const QueryTable& known : query_tables()) names.emplace_back(known.name);
  return fmt::format("{}\nTables: {}.", suggest(table, names), join(names, ", "));
}

std::string advice_on_function(sqlite3* database, std::string_view function) {
  std::vector<std::string> names;
  const SqlStatement functions = prepare_own(database, "PRAGMA function_list");
  while (sqlite3_step(functions.get()) == SQLITE_ROW)
    names.emplace_back(sql_text(sqlite3_column_value(functions.get(), 0)));
  return suggest(function, names);
}

}  // namespace

// SQLite has one error code for all wrong SQL, so only its words tell what is unknown. They choose the advice alone.
BadQuery explain_bad_sql(sqlite3* database, const std::string& sql) {
  const std::string complaint = sqlite3_errmsg(database);
#if SQLITE_VERSION_NUMBER >= 3038000
  const int offset = complaint == "incomplete input" ? static_cast<int>(sql.size()) : sqlite3_error_offset(database);
#else
  const int offset = -1;
#endif
  const bool placed = offset >= 0 && static_cast<size_t>(offset) <= sql.size();
  const std::string pointer = placed ? point_into(sql, static_cast<size_t>(offset)) : "";
  const auto with = [&](std::string_view advice) {
    return fmt::format("The SQL is wrong: {}.{}{}", complaint, advice, pointer);
  };

  static const Pattern unknown(R"(^no such (table|column|function): "?([^"]*))");
  const auto parts = unknown.groups(complaint);
  if (!parts) return BadQuery(with(""));
  const std::string_view kind = (*parts)[0];
  const std::string name((*parts)[1]);
  if (kind == "table") return BadQuery(with(advice_on_table(name)));
  if (kind == "function") return BadQuery(with(advice_on_function(database, name)));
  if (contains(sql, fmt::format("\"{}\"", name)))
    return BadQuery(with(fmt::format("\nText stands in single quotes: '{}'. Double quotes name a column.", name)));
  return BadQuery(with(advice_on_column(sql, name)), BadQuery::UnknownColumn{name, pointer});
}

}  // namespace tracegold
