#include "read/row_spans.hpp"

#include "read/trace_builder.hpp"

namespace tracegold {

Trace trace_of_rows(const Table& table, const SpanColumns& columns, const std::string& path, Findings& faults) {
  TraceBuilder builder({.keep_arguments = true});
  for (size_t row = 0; row < table.rows.size(); ++row) {
    const auto text = [&](std::string_view role) {
      const auto column = columns.find(role);
      return column == columns.end() ? "" : table.rows[row].cells[column->second].text;
    };
    const auto time = [&](std::string_view role) -> std::optional<Time> {
      const auto amount = parse_amount(text(role));
      if (!amount) return std::nullopt;
      const Unit unit = unit_of(table, row, columns.find(role)->second);
      return to_time(amount->number, dimension(unit) == Dimension::time ? unit : Unit::us);
    };
    Value event = make_object();
    add(event, "ph", make_string("X"));
    add(event, "name", make_string(text("name")));
    add(event, "cat", make_string(text("category")));
    add(event, "tid", make_string(text("track")));
    const auto start = time("start");
    const auto duration = start && time("end") ? *time("end") - *start : time("time");
    if (start) add(event, "ts", make_number(spell_in(*start, Unit::us)));
    if (duration) add(event, "dur", make_number(spell_in(*duration, Unit::us)));
    std::vector<FlatValue> flat;
    flatten(event, flat);
    builder.add({flat[0], 0, table.rows[row].line});
  }
  return builder.finish(path, faults);
}

}  // namespace tracegold
