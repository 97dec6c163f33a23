// What the readers of text tables share: the lines that they scan, and how they report a find.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/text/pattern.hpp"
#include "model/table/table.hpp"

namespace tracegold {

struct Line {
  std::string_view text;
  std::uint32_t number = 0;
  bool after_blank = false;
  bool is_rule = false;  // it only draws: dashes, equals signs, dots, corners
};

// The rest of a file, without its blank lines.
using Lines = std::span<const Line>;

struct Scanned {
  Table table;
  size_t lines = 0;           // how many it took
  std::vector<Line> remarks;  // those of them that stand between its rows, and are none
};

// A table that only a pattern can cut into cells, such as one whose cells overflow or whose header has two lines.
struct RowLayout {
  Pattern header;
  Pattern row;                       // a group for each column
  std::vector<std::string> headers;  // "$1" and "$2" stand for the header pattern's groups
};

// Each looks for a table that starts on the first line.
std::optional<Scanned> scan_pipe_table(Lines lines);
std::optional<Scanned> scan_aligned_table(Lines lines);
std::optional<Scanned> scan_layout(Lines lines, const RowLayout& layout);

// Turns the indents of successive lines into levels, so that their width does not count.
class Indentation {
 public:
  std::uint32_t depth_of(std::string_view line);

 private:
  std::vector<size_t> open_;
};

// A number in some locale, with or without a unit, or a word that stands in for one.
bool looks_numeric(std::string_view cell);

Table table_with_headers(const std::vector<std::string_view>& headers, std::uint32_t line);

// Each cell is a unit, a dash or empty.
bool is_units_row(const std::vector<std::string_view>& cells);

// A row of units under the header becomes part of the header instead.
void add_row(Table& table, const std::vector<std::string_view>& cells, std::uint32_t line, bool below_rule = false);

}  // namespace tracegold
