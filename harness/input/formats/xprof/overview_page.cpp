// The binary OverviewPage, and InputPipelineAnalysisResult, which is a part of it and also a file of its own.
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "input/formats/xprof/protobuf_tree.hpp"

namespace tracegold::format::overview_page {
namespace {

using Type = FieldColumn::Type;

// Field numbers, by message.
enum : std::uint8_t { kPageInput = 2, kPageAnalysis = 3, kAnalysisTopOps = 4 };
enum : std::uint8_t { kInputStepTime = 2, kInputPercent = 3, kInputRecommendation = 7, kInputBreakdown = 8 };
enum : std::uint8_t { kAnyType = 1, kAnyValue = 2 };

constexpr std::array<FieldColumn, 5> kTopOpColumns{{
    {3, Type::real, "selfTimePercent", "Time (%)"},
    {4, Type::real, "cumulativeTimePercent", "Cumulative time (%)"},
    {2, Type::text, "category", "Category"},
    {1, Type::text, "operation", "Operation"},
    {5, Type::real, "flopRate", "GFLOPs/Sec"},
}};

// A StepSummary is four doubles, of which zeros are left out.
bool is_summary(std::string_view bytes) {
  const Message summary = Message::start_of(bytes);
  return summary.fields().empty() == bytes.empty() &&
         std::ranges::all_of(summary.fields(), [](const Message::Field& field) {
           return field.number <= 4 && field.wire == Message::Wire::fixed64;
         });
}

bool starts_with_field(const Message& message, std::uint32_t number) {
  return !message.fields().empty() && message.fields()[0].number == number &&
         message.fields()[0].wire == Message::Wire::delimited;
}

bool is_input_analysis(const Message& message) {
  return starts_with_field(message, kInputStepTime) && is_summary(message.peek(kInputStepTime));
}

Confidence recognise(const Opening& opening) {
  const Message root = Message::start_of(opening.head);
  const bool fits = is_input_analysis(root) ? !root.peek(kInputStepTime).empty() || root.has(kInputRecommendation)
                                            : starts_with_field(root, kPageInput) &&
                                                  is_input_analysis(Message::start_of(root.peek(kPageInput)));
  return fits ? Confidence::likely : Confidence::none;
}

void add_summary(Value& table, std::string_view name, Message summary) {
  std::uint32_t field = 0;
  for (const std::string_view statistic : {"average", "standard_deviation", "minimum", "maximum"})
    add(*find(table, "p"), fmt::format("{}_{}", name, statistic), real_value(summary.take_real(++field)));
  keep_other_fields(table, summary.rest(), name);
}

void add_breakdown(Value& table, Message any) {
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
  if (any.peek(kAnyType).ends_with("GenericStepTimeBreakdown")) {
    Message breakdown = any.take_message(kAnyValue);
    for (std::uint32_t field = 1; field <= kParts.size(); ++field) {
      if (!kParts[field - 1].empty() && breakdown.has(field))
        add_summary(table, kParts[field - 1], breakdown.take_message(field));
    }
    keep_other_fields(table, breakdown.rest(), "breakdown");
  }
  keep_other_fields(table, any.rest(), "breakdown type");
}

// As the properties of a table.
Value step_table(Message analysis) {
  Value table = make_object();
  add(table, "p", make_object());
  add_summary(table, "steptime_ms", analysis.take_message(kInputStepTime));
  add_summary(table, "input_percent", analysis.take_message(kInputPercent));
  add_breakdown(table, analysis.take_message(kInputBreakdown));
  keep_other_fields(table, analysis.rest());
  return table;
}

Document read(const Source& source, const ReadOptions& /*options*/) {
  const std::string file = read_all(source);
  Message root(file, file);
  if (is_input_analysis(root)) return document_of_fields(step_table(root));
  if (!root.has(kPageAnalysis))
    throw Stop(Rule::file_malformed, {}, "The overview page ends before its analysis: the file is cut short.");
  Message analysis = root.take_message(kPageAnalysis);
  Value tables =
      make_array({data_table_of(analysis, kAnalysisTopOps, kTopOpColumns), step_table(root.take_message(kPageInput))});
  keep_other_fields(tables.items[0], root.rest(), "page");
  return document_of_fields(std::move(tables));
}

}  // namespace

Format entry() { return {"overview-page", recognise, read}; }

}  // namespace tracegold::format::overview_page
