#include "read/xprof_protobuf.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>
#include <span>

#include "model/value.hpp"

namespace tracegold {
namespace {

enum class Type : std::uint8_t { integer, real, text };

struct FieldColumn {
  std::uint32_t field;
  Type type;
  std::string_view id;
  std::string_view label;
};

constexpr std::array<FieldColumn, 13> kOpStatsColumns{{
    {1, Type::integer, "rank", "Rank"},
    {2, Type::text, "host_or_device", "Host/device"},
    {3, Type::text, "type", "Type"},
    {4, Type::text, "operation", "Operation"},
    {5, Type::integer, "occurrences", "#Occurrences"},
    {6, Type::real, "total_time", "Total time (us)"},
    {7, Type::real, "avg_time", "Avg. time (us)"},
    {8, Type::real, "total_self_time", "Total self-time (us)"},
    {9, Type::real, "avg_self_time", "Avg. self-time (us)"},
    {10, Type::real, "device_total_self_time_percent", "Total self-time on Device (%)"},
    {11, Type::real, "device_cumulative_total_self_time_percent", "Cumulative total-self time on Device (%)"},
    {12, Type::real, "host_total_self_time_percent", "Total self-time on Host (%)"},
    {13, Type::real, "host_cumulative_total_self_time_percent", "Cumulative total-self time on Host (%)"},
}};

constexpr std::array<FieldColumn, 5> kTopOpColumns{{
    {3, Type::real, "selfTimePercent", "Time (%)"},
    {4, Type::real, "cumulativeTimePercent", "Cumulative time (%)"},
    {2, Type::text, "category", "Category"},
    {1, Type::text, "operation", "Operation"},
    {5, Type::real, "flopRate", "GFLOPs/Sec"},
}};

Value read_cell(const Message& record, const FieldColumn& column) {
  if (column.type == Type::text) return make_string(std::string(record.text(column.field)));
  return make_number(column.type == Type::real ? spell_double(record.real(column.field))
                                               : std::to_string(record.integer(column.field)));
}

Value data_table(std::span<const FieldColumn> columns, const std::vector<Message>& records) {
  Value table = make_object();
  for (Value& list = add(table, "cols", make_array()); const FieldColumn& column : columns) {
    Value& described = list.items.emplace_back(make_object());
    add(described, "id", make_string(std::string(column.id)));
    add(described, "label", make_string(std::string(column.label)));
  }
  for (Value& rows = add(table, "rows", make_array()); const Message& record : records) {
    Value& cells = add(rows.items.emplace_back(make_object()), "c", make_array());
    for (const FieldColumn& column : columns)
      add(cells.items.emplace_back(make_object()), "v", read_cell(record, column));
  }
  return table;
}

Value op_stats(const Message& database) {
  constexpr std::uint32_t kWithIdle = 4;
  constexpr std::uint32_t kWithoutIdle = 5;
  return make_array({data_table(kOpStatsColumns, database.message(kWithIdle).messages(1)),
                     data_table(kOpStatsColumns, database.message(kWithoutIdle).messages(1))});
}

void add_step_summary(Value& properties, std::string_view name, const Message& summary) {
  std::uint32_t field = 0;
  for (const std::string_view statistic : {"average", "standard_deviation", "minimum", "maximum"}) {
    add(properties, fmt::format("{}_{}", name, statistic), make_number(spell_double(summary.real(++field))));
  }
}

// The step statistics of InputPipelineAnalysisResult, as the properties of a table.
Value step_table(const Message& analysis) {
  constexpr std::uint32_t kBreakdown = 8;
  // The fields of GenericStepTimeBreakdown, from 1. The second is retired.
  constexpr std::array<std::string_view, 12> kParts{"unknown_time_ms",
                                                    "",
                                                    "output_ms",
                                                    "device_compute_ms",
                                                    "device_to_device_ms",
                                                    "host_compute_ms",
                                                    "host_prepare_ms",
                                                    "host_compile_ms",
                                                    "host_wait_input_ms",
                                                    "host_to_device_ms",
                                                    "input_ms",
                                                    "device_collectives_ms"};
  Value table = make_object();
  Value& properties = add(table, "p", make_object());
  add_step_summary(properties, "steptime_ms", analysis.message(2));
  add_step_summary(properties, "input_percent", analysis.message(3));
  if (const Message any = analysis.message(kBreakdown); any.text(1).ends_with("GenericStepTimeBreakdown")) {
    const Message breakdown = any.message(2);
    for (std::uint32_t field = 1; field <= kParts.size(); ++field) {
      if (!kParts[field - 1].empty() && breakdown.has(field))
        add_step_summary(properties, kParts[field - 1], breakdown.message(field));
    }
  }
  return table;
}

Value overview_page(const Message& page) {
  return make_array({data_table(kTopOpColumns, page.message(3).messages(4)), step_table(page.message(2))});
}

}  // namespace

std::string spell_double(double value) {
  if (std::isnan(value)) return "NaN";
  if (std::isinf(value)) return value < 0 ? "-Infinity" : "Infinity";
  return fmt::format("{}", value);
}

// Protobuf has no header, but writers put fields in order, and these messages start with different ones.
std::optional<std::string> decode_xprof_protobuf(std::string_view bytes) {
  constexpr std::string_view kFirstTags = "\x0A\x12\x22";  // fields 1, 2 and 4, each with a length
  if (bytes.empty() || kFirstTags.find(bytes[0]) == std::string_view::npos) return std::nullopt;
  const Message root(bytes, bytes);
  if (root.has(1)) {
    if (!root.message(1).text(2).empty()) return decode_xspace(root, bytes);
  } else if (root.has(2)) {
    if (root.has(3) && root.has(4)) return to_json(overview_page(root));
    if (root.message(2).has(1) || root.has(7)) return to_json(step_table(root));
  } else if (root.has(5)) {
    return to_json(op_stats(root));
  }
  return std::nullopt;
}

}  // namespace tracegold
