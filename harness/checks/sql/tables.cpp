#include "checks/sql/tables.hpp"

#include <fmt/format.h>

#include <array>

#include "base/text/strings.hpp"

namespace tracegold {
namespace {

void fill_outputs(const QueriedOutput& output, const RowSink& rows) {
  constexpr std::array<std::string_view, 4> kClocks{"unknown", "system", "steady", "relative"};
  const Profile& profile = output.profile();
  const TraceRoles& roles = profile.roles.trace;
  rows.add({profile.document->format, profile.roles.dialect,
            profile.trace ? Datum(kClocks.at(static_cast<size_t>(roles.clock))) : Datum(),
            profile.trace ? integer_datum(whole_nanoseconds(roles.origin + output.start())) : Datum()});
}

void fill_metadata(const QueriedOutput& output, const RowSink& rows) {
  const Document& document = *output.profile().document;
  const std::vector<JsonNode>& nodes = output.json();
  for (size_t i = 1; i < nodes.size(); ++i) {
    const Value& value = *nodes[i].value;
    if (nodes[i].parent != 0 || nodes[0].value->kind != Kind::object) continue;
    if (document.trace && child_path("", value.key) == document.trace->path) continue;
    rows.add({output.id_of(Thing::json, i), {}, {}, {}, value.key, value_datum(value)});
  }
  if (document.calls) {
    for (const auto& note : document.calls->notes) rows.add({{}, {}, {}, {}, note.first, note.second});
  }
  fill_metadata_events(output, rows);
}

// All are NULL for a cell that holds no number, since SQL takes any text to be above every number.
struct CellNumbers {
  Datum value;
  Datum unit;
  Datum ns;
  Datum bytes;
};

CellNumbers numbers_in(const Cell& cell, const Meaning& meaning) {
  constexpr int kDigitsOfNanoseconds = 9;
  const auto written = cell.is_number ? parse_amount(cell.text) : std::nullopt;
  if (!written) return {};
  const Amount amount{written->number, unit_of(cell, meaning)};
  const Dimension of = dimension(amount.unit);
  return {
      decimal_datum(amount.number), amount.unit == Unit::none ? Datum() : symbol(amount.unit),
      of == Dimension::time ? decimal_datum(times_power_of_ten(in_base_unit(amount), kDigitsOfNanoseconds)) : Datum(),
      of == Dimension::memory ? decimal_datum(in_base_unit(amount)) : Datum()};
}

void fill_cells(const QueriedOutput& output, const RowSink& rows) {
  size_t index = 0;
  size_t table_number = 0;
  for (const DescribedTable& table : output.profile().roles.tables) {
    ++table_number;
    const size_t naming = naming_column(output.profile(), table_number - 1);
    for (size_t row = 0; row < table.rows.size(); ++row) {
      const std::vector<Cell>& cells = table.rows[row].cells;
      for (size_t column = 0; column < table.columns.size(); ++column) {
        const CellNumbers numbers = numbers_in(cells[column], table.columns[column]);
        rows.add({output.id_of(Thing::cell, index++), table_number, row + 1, cells[naming].text,
                  trim(table.columns[column].header), cells[column].text, numbers.value, numbers.unit, numbers.ns,
                  numbers.bytes});
      }
    }
  }
}

void fill_figures(const QueriedOutput& output, const RowSink& rows) {
  size_t index = 0;
  for (const DescribedFigure& figure : output.profile().roles.figures) {
    const CellNumbers numbers = numbers_in(figure.cell, figure);
    rows.add({output.id_of(Thing::figure, index++), figure.label, figure.cell.text, numbers.value, numbers.unit,
              numbers.ns, numbers.bytes});
  }
}

void fill_lines(const QueriedOutput& output, const RowSink& rows) {
  size_t index = 0;
  for (const TextLine& line : output.profile().document->text.lines)
    rows.add({output.id_of(Thing::line, index++), line.line, line.text});
}

void fill_json(const QueriedOutput& output, const RowSink& rows) {
  constexpr std::array<std::string_view, 6> kTypes{"null", "boolean", "number", "string", "array", "object"};
  const bool wants_path = rows.wants("path");
  const std::vector<JsonNode>& nodes = output.json();
  for (size_t i = 0; i < nodes.size(); ++i) {
    const Value& value = *nodes[i].value;
    const bool is_element = nodes[nodes[i].parent].value->kind == Kind::array;
    const auto key = [&] { return is_element ? Datum(nodes[i].position) : Datum(value.key); };
    const bool scalar = !is_container(value.kind);
    rows.add({output.id_of(Thing::json, i), i == 0 ? Datum() : output.id_of(Thing::json, nodes[i].parent),
              wants_path ? output.json_path(i) : "", i == 0 ? Datum() : key(),
              kTypes.at(static_cast<size_t>(value.kind)), scalar ? value_datum(value) : Datum(),
              scalar ? written_datum(value) : Datum()});
  }
}

}  // namespace

const std::vector<QueryTable>& query_tables() {
  // clang-format off
  static const std::vector<QueryTable> tables{
      {"spans", "an event with a duration",
       {"output", "id", "parent", "process", "track", "name", "category", "start_ns", "duration_ns", "end_ns",
        "process_name", "track_name"}, true, fill_spans},
      {"instants", "an event without a duration",
       {"output", "id", "parent", "process", "track", "name", "category", "start_ns", "process_name", "track_name"},
       true, fill_instants},
      {"args", "an argument of an event", {"output", "id", "key", "value", "text"}, false, fill_args},
      {"fields", "a field of an event's record, as written", {"output", "id", "key", "value", "text"}, false, fill_fields},
      {"links", "a flow, launch or reference between two spans",
       {"output", "id", "kind", "name", "from_id", "to_id", "from_ns", "to_ns"}, false, fill_links},
      {"counters", "a reading of a counter",
       {"output", "id", "process", "track", "name", "key", "start_ns", "value"}, false, fill_counters},
      {"metadata", "a top-level key, or an argument of a metadata event",
       {"output", "id", "process", "track", "name", "key", "value"}, false, fill_metadata},
      {"stacks", "a function under one chain of callers, in one measure",
       {"output", "id", "parent", "name", "frame", "stack", "measure", "unit", "self", "total", "samples"}, false,
       fill_stacks},
      {"labels", "the weight of a row of stacks that has one label",
       {"output", "id", "key", "value", "measure", "self"}, false, fill_labels},
      {"calls", "the calls of one function to another, where a profile has no whole stacks",
       {"output", "from_id", "to_id", "count", "measure", "total"}, false, fill_calls},
      {"cells", "a cell of a table",
       {"output", "id", "table_no", "row_no", "name", "header", "text", "value", "unit", "ns", "bytes"}, true, fill_cells},
      {"figures", "a labelled number outside any table",
       {"output", "id", "name", "text", "value", "unit", "ns", "bytes"}, true, fill_figures},
      {"lines", "a line of text outside any table", {"output", "id", "line_no", "text"}, true, fill_lines},
      {"json", "a JSON value outside a trace's list of events",
       {"output", "id", "parent", "path", "key", "type", "value", "text"}, true, fill_json},
      {"outputs", "a file", {"output", "format", "dialect", "clock", "origin_ns"}, false, fill_outputs},
  };
  // clang-format on
  return tables;
}

std::vector<const QueryTable*> tables_named_in(std::string_view sql) {
  std::vector<const QueryTable*> named;
  for (const QueryTable& table : query_tables()) {
    if (Pattern(fmt::format(R"((?i)\b{}\b)", table.name)).found_in(sql)) named.push_back(&table);
  }
  return named;
}

bool holds_ids(std::string_view column) {
  return column == "id" || column == "parent" || column == "from_id" || column == "to_id";
}

}  // namespace tracegold
