// Rows that have a start are spans. As a trace, they get the rules for traces.
#pragma once

#include <map>
#include <span>
#include <string>

#include "model/table/described_table.hpp"
#include "model/trace/trace.hpp"

namespace tracegold {

// By role: name, category, track, start, end or time, and id with parent.
using SpanColumns = std::map<std::string, size_t, std::less<>>;

struct SpanTable {
  const DescribedTable* table = nullptr;
  SpanColumns columns;
  std::string path;      // the JSON pointer of the rows
  bool guessed = false;  // so a row without a start is no span and no fault, and an end of -1 is none
  std::map<std::string, Unit, std::less<>> units;  // by role, for cells and columns that name none
  bool has_footer = false;                         // its last row is a total, and no span

  [[nodiscard]] size_t spans() const { return table->rows.size() - (has_footer ? 1 : 0); }
};

// Of several tables, each is a process, and a span's parent may be in any. Adds a finding to `faults` where a row has
// no start.
Trace trace_of_rows(std::span<const SpanTable> tables, Findings& faults);

}  // namespace tracegold
