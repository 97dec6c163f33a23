#include "input/io/held_size.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace tracegold {
namespace {

// A lower limit on bytes refuses by bytes alone.
std::uint64_t held_allowance(const Limits& limits) { return std::max(limits.document_bytes, Limits{}.document_bytes); }

[[noreturn]] void refuse_items(std::uint64_t most, std::string_view items, Place place) {
  throw Stop(Rule::input_limit, std::move(place),
             fmt::format("More than {} {} would have to be held in memory, which is the limit. It grows with --limit "
                         "document-bytes=N.",
                         most, items));
}

void check_fixed_count(size_t count, size_t most, std::string_view what, std::uint32_t line) {
  if (count <= most) return;
  throw Stop(Rule::input_limit, {"", line}, fmt::format("There are more than {} {}, which is the limit.", most, what));
}

}  // namespace

// By default 2^24 values, or 0.9 GB. A list that grew past that would be in memory twice for a moment.
std::uint64_t most_held_values(const Limits& limits) { return held_allowance(limits) / 8; }

void refuse_held_values(const Limits& limits, Place place) {
  refuse_items(most_held_values(limits), "JSON values", std::move(place));
}

void check_held_cells(std::string_view text, bool printed, const Limits& limits) {
  const std::uint64_t most = held_allowance(limits) / 8 * 3;  // by default 0.8 GB of cells
  // A line has one more cell than separators, and its row counts as two more. Printed text is also kept as lines.
  const std::uint64_t cells_per_line = printed ? 6 : 3;
  if (text.size() * (cells_per_line + 1) <= most) return;
  std::uint64_t cells = 0;
  char before = '\n';
  for (const char c : text) {
    if (c == '\n') {
      cells += before == '\n' ? 1 : cells_per_line;
    } else if (c == ',' || c == ';' || c == '\t' || c == '|' || (printed && c == ' ' && before != ' ')) {
      ++cells;
    }
    before = c;
  }
  if (cells > most) refuse_items(most, fmt::format("cells (a line counts as {})", cells_per_line), {});
}

void check_held_tables(size_t tables, std::uint32_t line) {
  check_fixed_count(tables, kMostHeldTables, "tables", line);
}

void check_held_columns(size_t columns, std::uint32_t line) {
  check_fixed_count(columns, kMostHeldColumns, "columns in a table", line);
}

}  // namespace tracegold
