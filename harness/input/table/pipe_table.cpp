// Tables with a bar between cells: Markdown and boxed tables, and those without outer bars.
#include <algorithm>

#include "base/text/strings.hpp"
#include "input/table/table_scan.hpp"

namespace tracegold {
namespace {

struct Layout {
  bool outer_bars = false;
  size_t columns = 0;
  std::vector<size_t> bars;  // their offsets in the header
};

std::vector<size_t> find_bars(std::string_view line) {
  std::vector<size_t> bars;
  for (size_t at = line.find('|'); at != std::string_view::npos; at = line.find('|', at + 1)) {
    if (at == 0 || line[at - 1] != '\\') bars.push_back(at);
  }
  return bars;
}

std::vector<std::string_view> cut(std::string_view line, const std::vector<size_t>& bars, bool outer_bars) {
  std::vector<std::string_view> cells;
  size_t from = 0;
  for (const size_t bar : bars) {
    cells.push_back(line.substr(from, bar - from));
    from = bar + 1;
  }
  cells.push_back(line.substr(from));
  if (outer_bars && trim(cells.back()).empty()) cells.pop_back();
  if (outer_bars && !cells.empty() && trim(cells.front()).empty()) cells.erase(cells.begin());
  return cells;
}

std::optional<std::vector<std::string_view>> cut_row(std::string_view line, const Layout& layout) {
  const std::vector<size_t> bars = find_bars(line);
  if (bars.empty()) return std::nullopt;
  std::vector<std::string_view> cells = cut(line, bars, layout.outer_bars);
  // A name such as operator|| has bars of its own, but those between cells stand under the header's.
  if (cells.size() > layout.columns && std::ranges::includes(bars, layout.bars))
    cells = cut(line, layout.bars, layout.outer_bars);
  // A Total row may leave out its blank first cell.
  if (cells.size() + 1 == layout.columns && trim(cells[0]) == "Total") cells.insert(cells.begin(), "");
  if (cells.size() != layout.columns) return std::nullopt;
  return cells;
}

}  // namespace

std::optional<Scanned> scan_pipe_table(Lines lines) {
  const std::string_view first = lines[0].text;
  Layout layout{trim(first).starts_with('|'), 0, find_bars(first)};
  if (layout.bars.empty()) return std::nullopt;
  const std::vector<std::string_view> headers = cut(first, layout.bars, layout.outer_bars);
  layout.columns = headers.size();
  if (layout.columns < 2) return std::nullopt;

  Scanned found{table_with_headers(headers, lines[0].number), 1};
  const bool ruled = lines.size() > 1 && lines[1].is_rule;
  const auto numbers = static_cast<size_t>(
      std::ranges::count_if(headers, [](std::string_view cell) { return looks_numeric(trim(cell)); }));
  if (!ruled && numbers * 2 >= layout.columns) {  // rows pasted without their header
    for (size_t i = 0; i < layout.columns; ++i) found.table.columns[i].header = "column " + std::to_string(i + 1);
    found.lines = 0;
  }
  bool below_rule = false;
  for (size_t i = found.lines; i < lines.size(); ++i) {
    if (lines[i].is_rule && !(contains(lines[i].text, " - ") && cut_row(lines[i].text, layout))) {
      below_rule = !found.table.rows.empty();
      continue;
    }
    const auto cells = cut_row(lines[i].text, layout);
    if (!cells) break;
    const bool new_header =
        i > 0 && std::ranges::none_of(*cells, [](std::string_view cell) { return looks_numeric(trim(cell)); });
    if (new_header && (below_rule || lines[i].after_blank) && i + 1 < lines.size() && lines[i + 1].is_rule) break;
    add_row(found.table, *cells, lines[i].number, below_rule);
    found.lines = i + 1;
  }
  if (found.table.rows.empty() && !ruled) return std::nullopt;
  return found;
}

}  // namespace tracegold
