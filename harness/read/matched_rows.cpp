#include "read/matched_rows.hpp"

#include <algorithm>

#include "text/strings.hpp"

namespace tracegold {

std::vector<std::string> headers_of(const Pattern& row) {
  std::vector<std::string> names = row.group_names();
  std::erase(names, "");
  return names;
}

std::vector<Table> take_matched_rows(std::string& text, std::span<const Pattern> patterns) {
  std::vector<Table> tables;
  for (const Pattern& pattern : patterns) {
    const std::vector<std::string> names = pattern.group_names();
    Table table;
    for (const std::string& header : headers_of(pattern)) table.columns.push_back({header});
    std::string rest;
    std::uint32_t number = 0;
    for (const std::string_view line : split(text, '\n')) {
      if (++number > 1) rest += '\n';
      const auto groups = trim(line).empty() ? std::nullopt : pattern.groups(line);
      if (!groups) {
        rest += line;
        continue;
      }
      Row& row = table.rows.emplace_back(Row{.line = number});
      for (size_t i = 0; i < names.size(); ++i) {
        if (!names[i].empty()) row.cells.push_back({std::string(trim((*groups)[i]))});
      }
    }
    text = std::move(rest);
    if (table.rows.empty()) continue;
    table.line = table.rows.front().line;
    tables.push_back(std::move(table));
  }
  return tables;
}

void insert_table(Text& text, Table table) {
  for (TextLine& line : text.lines) line.tables_above += line.line > table.line ? 1 : 0;
  const auto below = std::ranges::find_if(text.tables, [&](const Table& other) { return other.line > table.line; });
  text.tables.insert(below, std::move(table));
}

}  // namespace tracegold
