// The tables that queries see. docs/queries.md describes their columns.
#pragma once

#include <functional>
#include <initializer_list>
#include <string_view>
#include <vector>

#include "checks/sql/queried.hpp"

namespace tracegold {

struct RowSink {
  // A row has all columns of its table after the first, which is the output's name.
  std::function<void(std::initializer_list<Datum>)> add;
  // Whether the query reads this column. One that it does not read may have any value.
  std::function<bool(std::string_view)> wants;
};

struct QueryTable {
  std::string_view name;
  std::string_view row;                   // what one row is
  std::vector<std::string_view> columns;  // "output" is the first
  bool has_unique_ids;
  void (*fill)(const QueriedOutput&, const RowSink&);
};

const std::vector<QueryTable>& query_tables();

// Those whose names are words of the SQL.
std::vector<const QueryTable*> tables_named_in(std::string_view sql);

// Whether a column of that name holds ids, which stand for places in files.
bool holds_ids(std::string_view column);

// For an output that has a trace, and nothing for any other.
void fill_spans(const QueriedOutput& output, const RowSink& rows);
void fill_instants(const QueriedOutput& output, const RowSink& rows);
void fill_args(const QueriedOutput& output, const RowSink& rows);
void fill_links(const QueriedOutput& output, const RowSink& rows);
void fill_counters(const QueriedOutput& output, const RowSink& rows);
void fill_fields(const QueriedOutput& output, const RowSink& rows);
void fill_metadata_events(const QueriedOutput& output, const RowSink& rows);

// Those of a call graph.
void fill_stacks(const QueriedOutput& output, const RowSink& rows);
void fill_labels(const QueriedOutput& output, const RowSink& rows);
void fill_calls(const QueriedOutput& output, const RowSink& rows);

}  // namespace tracegold
