// TfStatsDatabase, the binary op statistics: one table with idle time, and one without.
#include <array>

#include "input/formats/xprof/protobuf_tree.hpp"

namespace tracegold::format::op_stats {
namespace {

using Type = FieldColumn::Type;

enum : std::uint8_t { kWithIdle = 4, kWithoutIdle = 5, kRecords = 1, kSide = 2 };

constexpr std::array<FieldColumn, 20> kColumns{{
    {1, Type::integer, "rank", "Rank"},
    {kSide, Type::text, "host_or_device", "Host/device"},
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
    {14, Type::real, "measured_flop_rate", "Measured FLOP rate"},
    {20, Type::real, "model_flop_rate", "Model FLOP rate"},
    {15, Type::real, "measured_memory_bw", "Measured memory bandwidth"},
    {16, Type::real, "operational_intensity", "FLOPs per byte"},
    {17, Type::text, "bound_by", "Bound by"},
    {18, Type::integer, "eager", "Eager"},
    {19, Type::real, "gpu_tensorcore_utilization", "TensorCore utilization"},
}};

// Protobuf has no header, but writers put fields in order.
Confidence recognise(const Opening& opening) {
  const Message root = Message::start_of(opening.head);
  if (root.fields().empty() || root.fields()[0].number != kWithIdle ||
      root.fields()[0].wire != Message::Wire::delimited)
    return Confidence::none;
  const Message table = Message::start_of(root.peek(kWithIdle));
  const std::string_view side = Message::start_of(table.peek(kRecords)).peek(kSide);
  return side == "Host" || side == "Device" || (!table.has(kRecords) && root.has(kWithoutIdle) && opening.binary)
             ? Confidence::likely
             : Confidence::none;
}

Document read(const Source& source, const ReadOptions& /*options*/) {
  const std::string file = read_all(source);
  Message database(file, file);
  if (!database.has(kWithoutIdle))
    throw Stop(Rule::file_malformed, {}, "The op statistics end after their first table: the file is cut short.");
  Value tables = make_array();
  for (const std::uint32_t field : {kWithIdle, kWithoutIdle}) {
    Message table = database.take_message(field);
    tables.items.push_back(data_table_of(table, kRecords, kColumns));
  }
  keep_other_fields(tables.items[0], database.rest(), "database");
  return document_of_fields(std::move(tables));
}

}  // namespace

Format entry() { return {"op-stats", recognise, read}; }

}  // namespace tracegold::format::op_stats
