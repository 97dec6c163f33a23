// Tables as they were read, and the lines of text and lone figures around them.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/findings/finding.hpp"
#include "base/numbers/unit.hpp"
#include "base/text/small_string.hpp"

namespace tracegold {

struct Heading {
  std::string header;
  std::string id;        // a DataTable's name for it
  std::string path;      // from a row's JSON pointer to the cell
  bool literal = false;  // its cells are compared letter by letter, even those that look like numbers
};

// A number's text has a decimal point and no grouping, whatever the locale it was printed in.
struct Cell {
  SmallString text;
  std::int32_t last_place : 23 = 0;  // power of ten of the last digit written
  bool is_number : 1 = false;
  Unit unit = Unit::none;

  // The nearest double, in `unit`. Zero where it is no number.
  [[nodiscard]] double value() const;
};
static_assert(sizeof(Cell) == 16, "a large table is held as millions of them");

Cell make_cell(std::string_view text);

struct Row {
  std::vector<Cell> cells;  // one for each column
  std::uint32_t line = 0;
  SmallString path;         // its JSON pointer, where it is from JSON
  bool below_rule = false;  // a rule line parts it from earlier rows
  std::uint32_t depth = 0;  // how many levels its first cell is indented, as in a call tree
};

struct Table {
  std::vector<Heading> columns;
  std::vector<Row> rows;
  std::uint32_t line = 0;
  bool from_json = false;
};

// By header or id, ignoring case.
std::optional<size_t> find_column(const Table& table, std::string_view name);
std::vector<std::string> headers_of(const Table& table);
// The key or id under which a column of JSON has its cells.
std::string key_of(const Heading& column);
// The column that names the rows: one with such a header, or else the first that holds text and is not `measured`.
size_t naming_column(const Table& table, const std::function<bool(size_t)>& measured = nullptr);
Place place_of(const Table& table, size_t row, size_t column);

// A number that stands outside any table: the line "Total: 4ms", or a member of a JSON object.
struct Figure {
  std::string label;
  Cell cell;
  Place place;
  bool measured = false;  // the format says so, though the label does not
};

struct TextLine {
  std::string text;  // with single blanks between words
  std::uint32_t line = 0;
  size_t tables_above = 0;
  std::uint32_t depth = 0;  // how many levels it is indented
};

// The two parts of a line such as "Total latency (us): 22.2".
struct LabelledLine {
  std::string_view label;
  std::string_view value;
};
std::optional<LabelledLine> split_label(std::string_view line);

// A text file without its blank lines and rules.
struct Text {
  std::vector<Table> tables;
  std::vector<TextLine> lines;
};

// From its lines of the form "label: number".
std::vector<Figure> labelled_figures(const Text& text);

}  // namespace tracegold
