#include "model/table/described_table.hpp"

#include <algorithm>
#include <cmath>

namespace tracegold {

DescribedTable::DescribedTable(std::shared_ptr<const Table> table) : read(std::move(table)), rows(read->rows) {
  for (const Heading& heading : read->columns) columns.push_back({heading});
}

size_t naming_column(const DescribedTable& table) {
  return naming_column(*table.read, [&](size_t column) { return table.columns[column].quantity != Quantity::none; });
}

Unit unit_of(const DescribedTable& table, size_t row, size_t column) {
  return unit_of(table.rows[row].cells[column], table.columns[column]);
}

std::optional<Interval> reading(const Cell& cell, const Meaning& meaning, bool exact) {
  const double value = cell.value();
  if (!cell.is_number || !std::isfinite(value) || (meaning.needs_unit && cell.unit == Unit::none)) return std::nullopt;
  const bool whole = exact || (meaning.quantity == Quantity::count && cell.last_place <= 0);
  const double digit = whole ? 0 : std::pow(10.0, std::min(cell.last_place, 300));
  const Interval range{value - digit / 2, value + (meaning.truncated ? digit : digit / 2)};
  return range * exactly(size_of(unit_of(cell, meaning)));
}

std::optional<Interval> reading(const DescribedTable& table, size_t row, size_t column) {
  return reading(table.rows[row].cells[column], table.columns[column], table.exact);
}

double written(const DescribedTable& table, size_t row, size_t column) {
  return table.rows[row].cells[column].value() * size_of(unit_of(table, row, column));
}

}  // namespace tracegold
