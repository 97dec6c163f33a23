#include "input/table/text_golden.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text/strings.hpp"
#include "base/text/utf8.hpp"
#include "model/golden_header.hpp"
#include "model/table/names.hpp"

namespace tracegold {
namespace {

constexpr size_t kWidestPadding = 60;
constexpr size_t kIndent = 2;

// A blank at either end would be taken for padding.
std::string escaped(std::string_view cell) {
  std::string text = replace_all(replace_all(replace_all(cell, "\\", "\\\\"), "|", "\\|"), "\n", "\\n");
  if (!text.empty() && trim(text.substr(0, 1)).empty()) text.insert(0, "\\0");
  if (!text.empty() && trim(text.substr(text.size() - 1)).empty()) text += "\\0";
  return text;
}

std::string unescaped(std::string_view cell) {
  std::string text;
  for (size_t i = 0; i < cell.size(); ++i) {
    const bool is_escape = cell[i] == '\\' && i + 1 < cell.size();
    if (is_escape && cell[++i] == '0') continue;
    text += is_escape && cell[i] == 'n' ? '\n' : cell[i];
  }
  return text;
}

// Of a line that starts with its mark and one blank. An empty first cell is only padded.
std::uint32_t read_depth(std::string_view line) {
  const size_t start = line.find_first_not_of(' ', 1);
  if (start == std::string_view::npos || (line[0] == '|' && line[start] == '|')) return 0;
  return static_cast<std::uint32_t>((std::max<size_t>(start, 2) - 2) / kIndent);
}

std::vector<std::string> read_cells(std::string_view line) {
  std::vector<std::string> cells;
  size_t from = 0;
  for (size_t i = 0; i <= line.size(); ++i) {
    if (i + 1 < line.size() && line[i] == '\\') {
      ++i;
    } else if (i == line.size() || line[i] == '|') {
      cells.push_back(unescaped(trim(line.substr(from, i - from))));
      from = i + 1;
    }
  }
  return cells;
}

void write_table(const Table& table, std::string& out) {
  std::vector<std::vector<std::string>> lines(table.rows.size() + 1);
  std::vector<size_t> widths(table.columns.size());
  for (size_t i = 0; i < lines.size(); ++i) {
    for (size_t column = 0; column < widths.size(); ++column) {
      lines[i].push_back(escaped(i == 0 ? table.columns[column].header : table.rows[i - 1].cells[column].text.view()));
      if (i > 0 && column == 0) lines[i][0].insert(0, kIndent * table.rows[i - 1].depth, ' ');
      const size_t width = count_code_points(lines[i].back());
      if (width <= kWidestPadding) widths[column] = std::max(widths[column], width);
    }
  }
  for (size_t i = 0; i < lines.size(); ++i) {
    if (i > 1 && table.rows[i - 1].below_rule && !table.rows[i - 2].below_rule) out += "-\n";
    std::string line;
    for (size_t column = 0; column < widths.size(); ++column) {
      const std::string& cell = lines[i][column];
      line.append(i == 0 && column == 0 ? "! " : "| ").append(cell);
      line.append(widths[column] + 1 - std::min(widths[column], count_code_points(cell)), ' ');
    }
    out.append(trim(line)).append("\n");
  }
}

}  // namespace

std::string write_text_golden(const Text& text) {
  std::string out;
  size_t tables = 0;
  for (const TextLine& line : text.lines) {
    while (tables < line.tables_above) write_table(text.tables[tables++], out);
    out += fmt::format("> {:{}}{}\n", "", kIndent * line.depth, replace_all(line.text, "\n", " "));
  }
  while (tables < text.tables.size()) write_table(text.tables[tables++], out);
  return out;
}

Text read_text_golden(std::string_view bytes) {
  const GoldenHeader first = find_golden_header(bytes).value();

  Text text;
  std::uint32_t number = 0;
  bool below_rule = false;
  const auto damaged = [&](std::string_view why) {
    return Stop(Rule::golden_unreadable, {"", number}, std::string(why));
  };
  for (std::string_view line : split(bytes, '\n')) {
    line = trim(line);
    if (++number <= first.line || line.empty()) continue;
    refuse_conflict_marker(line, number);
    if (line[0] == '>') {
      text.lines.push_back({std::string(trim(line.substr(1))), number, text.tables.size(), read_depth(line)});
    } else if (line[0] == '!') {
      text.tables.push_back({.line = number});
      for (std::string& header : read_cells(line.substr(1))) {
        const bool literal = holds_words(header);
        text.tables.back().columns.push_back({.header = std::move(header), .literal = literal});
      }
      below_rule = false;
    } else if (line[0] == '|' && !text.tables.empty()) {
      Row row{.line = number, .below_rule = below_rule, .depth = read_depth(line)};
      for (const std::string& cell : read_cells(line.substr(1))) row.cells.push_back(make_cell(cell));
      if (row.cells.size() != text.tables.back().columns.size())
        throw damaged("This row does not have the header's number of cells.");
      text.tables.back().rows.push_back(std::move(row));
    } else if (line == "-") {
      below_rule = true;
    } else {
      throw damaged("This line is not part of a golden.");
    }
  }
  return text;
}

}  // namespace tracegold
