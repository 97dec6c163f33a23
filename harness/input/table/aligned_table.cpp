// Tables whose columns are lined up with blanks. Cells may hold single blanks and may be empty.
#include <algorithm>
#include <set>

#include "base/text/strings.hpp"
#include "base/text/utf8.hpp"
#include "input/table/table_scan.hpp"

namespace tracegold {
namespace {

// A stretch of a line, with its position in code points.
struct Piece {
  std::string_view text;
  std::ptrdiff_t left = 0;
  std::ptrdiff_t right = 0;
};
using Pieces = std::vector<Piece>;
using Cells = std::vector<std::string_view>;

// Cuts wherever `gap` stands.
Pieces cut(std::string_view line, std::string_view gap) {
  Pieces pieces;
  std::ptrdiff_t position = 0;
  for (size_t blanks = 0; (blanks = line.find_first_not_of(' ')) != std::string_view::npos;) {
    std::string_view text = line.substr(blanks, line.find(gap, blanks) - blanks);
    if (text.ends_with(' ')) text.remove_suffix(1);
    const std::ptrdiff_t left = position + static_cast<std::ptrdiff_t>(blanks);
    position = left + static_cast<std::ptrdiff_t>(count_code_points(text));
    pieces.push_back({text, left, position});
    line.remove_prefix(blanks + text.size());
  }
  return pieces;
}

Cells texts(const Pieces& pieces) {
  Cells cells;
  cells.reserve(pieces.size());
  for (const Piece& piece : pieces) cells.push_back(piece.text);
  return cells;
}

// Puts each piece in the column that it overlaps most or is nearest to. Pieces of one column are joined.
Cells place_by_position(const Pieces& pieces, const Pieces& columns) {
  Cells cells(columns.size());
  size_t column = 0;
  for (const Piece& piece : pieces) {
    const auto shared = [&](size_t i) {
      return std::min(piece.right, columns[i].right) - std::max(piece.left, columns[i].left);
    };
    for (size_t i = column + 1; i < columns.size() && columns[i - 1].right < piece.right; ++i) {
      if (shared(i) > shared(column)) column = i;
    }
    const char* begin = cells[column].empty() ? piece.text.data() : cells[column].data();
    cells[column] = {begin, static_cast<size_t>(piece.text.data() + piece.text.size() - begin)};
  }
  return cells;
}

size_t count_numbers(const Cells& cells) { return static_cast<size_t>(std::ranges::count_if(cells, looks_numeric)); }

// A number that ends at its column's right edge may stand a single blank from the next cell.
Pieces part_at_edges(const Pieces& pieces, const Pieces& columns) {
  Pieces parted;
  for (Piece piece : pieces) {
    for (size_t blank = 0; (blank = piece.text.find(' ')) != std::string_view::npos;) {
      const std::string_view word = piece.text.substr(0, blank);
      const std::ptrdiff_t right = piece.left + std::ssize(word);
      const auto column = std::ranges::find(columns, right, &Piece::right);
      const bool reaches_next = columns.end() - column > 1 && piece.right > (column + 1)->left;
      if (!reaches_next || !looks_numeric(word) || looks_numeric(piece.text)) break;
      parted.push_back({word, piece.left, right});
      piece = {piece.text.substr(blank + 1), right + 1, piece.right};
    }
    parted.push_back(piece);
  }
  return parted;
}

// The way of cutting that gives each column a cell is right whatever the widths are; positions decide otherwise.
Cells cut_row(std::string_view line, const Pieces& columns) {
  const Pieces pieces = cut(line, "  ");
  Cells cells = texts(pieces);
  const auto in_place = [](const Piece& piece, const Piece& column) {
    return piece.left <= column.right && piece.right >= column.left;
  };
  if (cells.size() == columns.size() && std::ranges::equal(pieces, columns, in_place)) return cells;
  Cells placed = place_by_position(part_at_edges(pieces, columns), columns);
  const auto whole = [](std::string_view cell) { return !contains(cell, "  "); };
  if (cells.size() == columns.size() && count_numbers(placed) <= count_numbers(cells)) return cells;
  // Words that all stand under the last column continue its cell, as a stack's frames do, however many they are.
  if (pieces.size() == 1 && pieces[0].left >= columns.back().left && count_numbers(split_words(line)) == 0)
    return placed;
  // Rows whose cells overflow their columns are parted by single blanks.
  Cells words = split_words(line);
  const bool placed_badly =
      pieces.size() == 1 || !std::ranges::all_of(placed, whole) || count_numbers(words) > count_numbers(placed) + 1;
  return words.size() == columns.size() && placed_badly ? words : placed;
}

// Under a rule whose dashes or dots span each column.
std::optional<Pieces> columns_of_rule(Lines lines, const Pieces& headers) {
  if (lines.size() < 2 || !lines[1].is_rule) return std::nullopt;
  Pieces columns = cut(lines[1].text, " ");
  if (!columns.empty() && columns[0].text == "#") columns.erase(columns.begin());
  if (columns.size() < 2) return std::nullopt;
  const Cells names =
      headers.size() == columns.size() ? texts(headers) : place_by_position(cut(lines[0].text, " "), columns);
  for (size_t i = 0; i < columns.size(); ++i) columns[i].text = names[i];
  if (columns[0].text.starts_with("# ") && lines[1].text.starts_with('#')) columns[0].text.remove_prefix(2);
  return columns;
}

// A line right above a table whose header stands between two rules.
bool is_title(Lines lines, const Pieces& pieces) {
  if (lines.size() < 4 || !lines[1].is_rule || !lines[3].is_rule) return false;
  const Cells headers = texts(cut(lines[2].text, "  "));
  return headers.size() > pieces.size() && count_numbers(headers) == 0;
}

// Without a rule, it takes numbers under a line that has none to tell a table from prose.
std::optional<Pieces> columns_of_header(Lines lines, Pieces headers) {
  constexpr size_t kLinesToFirstRow = 3;  // past a rule and a line of units
  if (headers.size() < 2) headers = cut(lines[0].text, " ");
  if (headers.size() < 2 || count_numbers(texts(headers)) > 0) return std::nullopt;
  const bool wide_gaps = contains(trim(lines[0].text), "  ");
  for (const Line& line : lines.subspan(1, std::min(lines.size() - 1, kLinesToFirstRow))) {
    if (line.is_rule) continue;
    const Cells cells = cut_row(line.text, headers);
    if (is_units_row(cells)) continue;
    const size_t needed = wide_gaps ? 1 : std::max<size_t>(2, headers.size() - 1);
    if (count_numbers(cells) >= needed && std::ranges::count(cells, "") * 2 <= std::ssize(cells)) return headers;
    break;
  }
  return std::nullopt;
}

bool is_row(const Line& line, const Cells& cells, bool fenced) {
  const auto filled = static_cast<size_t>(std::ssize(cells) - std::ranges::count(cells, ""));
  if (line.text.starts_with('#') && count_numbers(cells) == 0) return false;
  // A footer such as "Wall (us): 40" can have as many words as the table has columns.
  if (!fenced && contains(line.text, ": ") && !contains(trim(line.text), "  ")) return false;
  if (filled < 2) return fenced && cells[0].empty();
  if (count_numbers(cells) > 0) return !line.after_blank || filled * 2 > cells.size();
  return fenced || (filled == cells.size() && !line.after_blank && contains(trim(line.text), "  ") && cells.size() > 2);
}

// Whether it is part of a call graph that is drawn under a row which starts with a share.
bool continues_share(const Table& table, const Line& line) {
  if (table.rows.empty() || !table.rows.back().cells[0].text.view().ends_with('%') || line.text.starts_with('#'))
    return false;
  const Pieces pieces = cut(line.text, "  ");
  return pieces.size() < 2 || !looks_numeric(split_words(line.text).front());
}

}  // namespace

std::optional<Scanned> scan_aligned_table(Lines lines) {
  const Pieces headers = cut(lines[0].text, "  ");
  if (is_title(lines, headers)) return std::nullopt;
  std::optional<Pieces> columns = columns_of_rule(lines, headers);
  bool fenced = columns.has_value();  // between two rules every line is a row
  if (!columns) columns = columns_of_header(lines, headers);
  if (!columns) return std::nullopt;

  Scanned found{table_with_headers(texts(*columns), lines[0].number), 1};
  const bool is_commented = fenced && lines[0].text.starts_with('#');
  bool below_rule = false;
  Indentation indentation;
  // Where the first row starts under the start of its header, the column is aligned left, unless all end together.
  std::optional<bool> left_aligned;
  std::set<size_t> ends;
  for (size_t i = 1; i < lines.size(); ++i) {
    if (lines[i].is_rule) {
      below_rule = !found.table.rows.empty();
      fenced = fenced && i == 1;
      continue;
    }
    if (lines[i].text == "#" && found.table.rows.empty()) continue;
    if (is_commented && continues_share(found.table, lines[i])) {
      found.remarks.push_back(lines[i]);
      found.lines = i + 1;
      continue;
    }
    const Cells cells = cut_row(lines[i].text, *columns);
    const bool units = found.table.rows.empty() && is_units_row(cells);
    if (!units && !is_row(lines[i], cells, fenced && !lines[i].after_blank)) break;
    add_row(found.table, cells, lines[i].number, below_rule);
    found.lines = i + 1;
    if (units || cells[0].empty()) continue;
    const auto left = static_cast<size_t>(cells[0].data() - lines[i].text.data());
    left_aligned = left_aligned.value_or(left == lines[0].text.find_first_not_of(' '));
    ends.insert(left + count_code_points(cells[0]));
    if (*left_aligned) found.table.rows.back().depth = indentation.depth_of(lines[i].text);
  }
  if (ends.size() == 1) {
    for (Row& row : found.table.rows) row.depth = 0;
  }
  return found;
}

}  // namespace tracegold
