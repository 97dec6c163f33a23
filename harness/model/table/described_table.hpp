// Tables and figures together with what their numbers measure.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "base/numbers/interval.hpp"
#include "model/table/table.hpp"

namespace tracegold {

// Rules are strict on measurements, and leave ids, addresses and sizes alone.
enum class Quantity : std::uint8_t {
  none,
  time,       // a duration that may be a sum over many calls and cores
  call_time,  // the duration of one call
  moment,     // a reading of a clock
  count,
  share,
  ratio,  // any other measurement; may be negative
};

constexpr bool is_duration(Quantity quantity) { return quantity == Quantity::time || quantity == Quantity::call_time; }

// Of a column or a figure.
struct Meaning {
  Quantity quantity = Quantity::none;
  Unit unit = Unit::none;         // of cells that name none
  bool truncated = false;         // its numbers may be cut off rather than rounded
  bool varies = false;            // between runs of one workload
  bool nan_is_blank = false;      // NaN stands for "none"
  bool needs_unit = false;        // and so does a number without a unit
  bool may_be_signed = false;     // it is summed and averaged as a time is, but nothing says that it is one
  bool is_part_of_whole = false;  // a share that cannot pass 100 %, as one of several cores can
};

struct Column : Heading, Meaning {};

// The cells stay those that were read, and are shared with them.
struct DescribedTable {
  explicit DescribedTable(std::shared_ptr<const Table> table);
  explicit DescribedTable(Table table) : DescribedTable(std::make_shared<const Table>(std::move(table))) {}

  operator const Table&() const { return *read; }  // NOLINT(google-explicit-constructor)

  std::shared_ptr<const Table> read;
  std::span<const Row> rows;
  std::vector<Column> columns;
  bool exact = false;  // its numbers are whole doubles, not rounded for print
};

struct DescribedFigure : Figure, Meaning {};

size_t naming_column(const DescribedTable& table);

inline Unit unit_of(const Cell& cell, const Meaning& meaning) {
  return cell.unit != Unit::none ? cell.unit : meaning.unit;
}
Unit unit_of(const DescribedTable& table, size_t row, size_t column);

// In seconds, or as a fraction or count. Nothing where the cell holds no finite number.
std::optional<Interval> reading(const Cell& cell, const Meaning& meaning, bool exact = false);
std::optional<Interval> reading(const DescribedTable& table, size_t row, size_t column);
// The same, as the one value that is written.
double written(const DescribedTable& table, size_t row, size_t column);

}  // namespace tracegold
