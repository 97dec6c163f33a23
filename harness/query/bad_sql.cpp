// Turns SQLite's short complaints into messages with a place and a suggestion.
#include <fmt/format.h>

#include <algorithm>

#include "query/connection.hpp"
#include "query/tables.hpp"
#include "text/strings.hpp"
#include "text/suggestion.hpp"
#include "text/utf8.hpp"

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
  if (contains(sql, fmt::format("\"{}\"", column)))
    return fmt::format("\nText stands in single quotes: '{}'. Double quotes name a column.", column);
  std::vector<std::string> columns;
  std::string listing;
  for (const QueryTable& table : query_tables()) {
    if (!Pattern(fmt::format(R"((?i)\b{}\b)", table.name)).found_in(sql)) continue;
    const std::vector<std::string> own(table.columns.begin(), table.columns.end());
    columns.insert(columns.end(), own.begin(), own.end());
    listing += fmt::format("\n{} has {}.", table.name, join(own, ", "));
  }
  const std::string name(split(column, '.').back());
  return (std::ranges::count(columns, name) > 0 ? "" : suggest(name, columns)) + listing;
}

std::string advice_on_sql(sqlite3* database, const std::string& sql, std::string_view complaint) {
  static const Pattern unknown(R"(^no such (table|column|function): "?([^"]*))");
  const auto parts = unknown.groups(complaint);
  if (!parts) return "";
  if ((*parts)[0] == "column") return advice_on_column(sql, (*parts)[1]);
  std::vector<std::string> names;
  if ((*parts)[0] == "table") {
    for (const QueryTable& table : query_tables()) names.emplace_back(table.name);
    return fmt::format("{}\nTables: {}.", suggest((*parts)[1], names), join(names, ", "));
  }
  const SqlStatement functions = prepare_own(database, "PRAGMA function_list");
  while (sqlite3_step(functions.get()) == SQLITE_ROW)
    names.push_back(value_from_sql(sqlite3_column_value(functions.get(), 0)).text.str());
  return suggest((*parts)[1], names);
}

}  // namespace

std::string explain_bad_sql(sqlite3* database, const std::string& sql, const std::string& refusal) {
  if (!refusal.empty()) return refusal;
  const std::string complaint = sqlite3_errmsg(database);
#if SQLITE_VERSION_NUMBER >= 3038000
  const int offset = complaint == "incomplete input" ? static_cast<int>(sql.size()) : sqlite3_error_offset(database);
#else
  const int offset = -1;
#endif
  const bool placed = offset >= 0 && static_cast<size_t>(offset) <= sql.size();
  return fmt::format("The SQL is wrong: {}.{}{}", complaint, advice_on_sql(database, sql, complaint),
                     placed ? point_into(sql, static_cast<size_t>(offset)) : "");
}

}  // namespace tracegold
