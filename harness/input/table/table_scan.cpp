#include "input/table/table_scan.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text/strings.hpp"
#include "input/io/held_size.hpp"
#include "input/table/number_locale.hpp"

namespace tracegold {
namespace {

std::string_view without_brackets(std::string_view cell) {
  const bool bracketed =
      cell.size() > 2 && contains("([", cell.substr(0, 1)) && contains(")]", cell.substr(cell.size() - 1));
  return bracketed ? cell.substr(1, cell.size() - 2) : cell;
}

}  // namespace

bool is_units_row(const std::vector<std::string_view>& cells) {
  const auto is_unit = [](std::string_view cell) { return parse_unit(without_brackets(trim(cell))).has_value(); };
  return std::ranges::any_of(cells, is_unit) && std::ranges::all_of(cells, [&](std::string_view cell) {
           return trim(cell).empty() || trim(cell) == "-" || is_unit(cell);
         });
}

std::uint32_t Indentation::depth_of(std::string_view line) {
  // Blanks before a number only align it.
  if (looks_numeric(split(trim(line), ' ').front())) return 0;
  const size_t indent = line.find_first_not_of(" \t");
  while (!open_.empty() && open_.back() >= indent) open_.pop_back();
  open_.push_back(indent);
  return static_cast<std::uint32_t>(open_.size() - 1);
}

bool looks_numeric(std::string_view cell) {
  return is_number_in_some_locale(cell) || cell == "N/A" || cell == "--" || is_non_finite_amount(cell);
}

Table table_with_headers(const std::vector<std::string_view>& headers, std::uint32_t line) {
  check_held_columns(headers.size(), line);
  Table table{.line = line};
  for (const std::string_view header : headers) table.columns.push_back({std::string(trim(header))});
  return table;
}

void add_row(Table& table, const std::vector<std::string_view>& cells, std::uint32_t line, bool below_rule) {
  if (table.rows.empty() && is_units_row(cells)) {
    for (size_t i = 0; i < std::min(cells.size(), table.columns.size()); ++i) {
      if (!trim(cells[i]).empty() && trim(cells[i]) != "-")
        table.columns[i].header += fmt::format(" ({})", without_brackets(trim(cells[i])));
    }
    return;
  }
  Row row{.line = line, .below_rule = below_rule};
  row.cells.resize(table.columns.size());
  for (size_t i = 0; i < std::min(cells.size(), row.cells.size()); ++i) row.cells[i].text = trim(cells[i]);
  table.rows.push_back(std::move(row));
}

std::optional<Scanned> scan_layout(Lines lines, const RowLayout& layout) {
  const auto groups = layout.header.groups(lines[0].text);
  if (!groups) return std::nullopt;
  Scanned found{{.line = lines[0].number}, 1};
  for (std::string header : layout.headers) {
    for (size_t i = 0; i < groups->size(); ++i) header = replace_all(header, fmt::format("${}", i + 1), (*groups)[i]);
    found.table.columns.push_back({std::move(header)});
  }
  if (lines.size() > 1 && lines[1].is_rule) ++found.lines;
  for (; found.lines < lines.size(); ++found.lines) {
    const auto cells = layout.row.groups(lines[found.lines].text);
    if (!cells) break;
    add_row(found.table, *cells, lines[found.lines].number);
  }
  return found;
}

}  // namespace tracegold
