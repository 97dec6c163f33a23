#include "input/table/csv_layout.hpp"

#include <algorithm>
#include <map>
#include <span>

#include "base/text/strings.hpp"
#include "input/table/table_scan.hpp"
#include "model/table/names.hpp"

namespace tracegold {
namespace {

std::vector<CsvRecord> first_records(std::string_view bytes, char separator, size_t most) {
  CsvRecords reader(bytes, separator, 1);
  std::vector<CsvRecord> records;
  while (records.size() < most) {
    std::optional<CsvRecord> record = reader.next();
    if (!record) break;
    records.push_back(std::move(*record));
  }
  return records;
}

// What a program prints, such as "Tensor(shape=[2, 30], ...", is cut inside its brackets.
bool has_open_bracket(const std::string& field) {
  return std::ranges::count(field, '(') + std::ranges::count(field, '[') >
         std::ranges::count(field, ')') + std::ranges::count(field, ']');
}

// Bars mostly draw a printed table, whose quotes belong to its names. CSV has no rule and no outer bars, and shows
// itself by the file's name or by quotes hard against the bars.
bool may_separate_by_bars(std::string_view bytes, bool certain) {
  constexpr size_t kSampledBytes = 1 << 16;
  static const Pattern quoted(R"((?m)^"[^"\n]*"\||\|"[^"\n]*"(?:\||$))");
  static const Pattern drawn(R"((?m)^ *\||^[+|: ]*[-=][-=+|: ]{2,}$)");
  const std::string_view head = bytes.substr(0, kSampledBytes);
  return contains(head, "|") && (certain || quoted.found_in(head)) && !drawn.found_in(head);
}

bool has_number(const CsvRecord& record) { return std::ranges::any_of(record.fields, looks_numeric); }

// Counting records and counting cells differ where a few wide rows stand among many short ones.
struct Widths {
  size_t of_most_cells = 0;
  size_t of_most_records = 0;
};

std::optional<Widths> common_widths(const std::vector<CsvRecord>& records) {
  std::map<size_t, size_t> records_by_width;
  for (const CsvRecord& record : records) {
    if (record.fields.size() > 1) ++records_by_width[record.fields.size()];
  }
  if (records_by_width.empty()) return std::nullopt;
  const auto width_with_most = [&](auto amount) {
    return std::ranges::max_element(records_by_width, {}, amount)->first;
  };
  return Widths{width_with_most([](const auto& entry) { return entry.first * entry.second; }),
                width_with_most([](const auto& entry) { return entry.second; })};
}

bool names_rows(const CsvRecord& record) {
  return std::ranges::any_of(
      record.fields, [](const std::string& field) { return std::ranges::count(kNameColumns, lower_case(field)) > 0; });
}

// A program's own line may have as many commas as the table. The header then follows before any number does.
size_t past_printed_lines(const std::vector<CsvRecord>& records, size_t first) {
  for (size_t i = first; i < records.size() && !has_number(records[i]); ++i) {
    if (names_rows(records[i]) && count_filled(records[i]) >= count_filled(records[first])) return i;
  }
  return first;
}

// The first record that has no number, is about as wide as the table, and is not mostly blank as a title is.
std::optional<size_t> find_header(const std::vector<CsvRecord>& records, size_t width, bool certain) {
  size_t fullest = 0;
  for (const CsvRecord& record : records) fullest = std::max(fullest, std::min(count_filled(record), width));
  for (size_t i = 0; i < records.size(); ++i) {
    const CsvRecord& record = records[i];
    const bool two_thirds_filled = count_filled(record) >= 2 && count_filled(record) * 3 >= fullest * 2;
    const bool is_printed_code = !certain && std::ranges::any_of(record.fields, has_open_bracket);
    const bool opens_named_file = certain && i == 0 && record.fields.size() > 2;
    const bool wide_enough = record.fields.size() + 1 >= width || opens_named_file;
    if (two_thirds_filled && wide_enough && !is_printed_code && !has_number(record))
      return past_printed_lines(records, i);
  }
  return std::nullopt;
}

std::optional<CsvLayout> layout_with(char separator, std::string_view bytes, bool certain) {
  constexpr size_t kSampledCsvRecords = 50;
  const std::vector<CsvRecord> records = first_records(bytes, separator, kSampledCsvRecords);
  const auto widths = common_widths(records);
  const auto position = widths ? find_header(records, widths->of_most_cells, certain) : std::nullopt;
  if (!position) return std::nullopt;

  const CsvRecord& header = records[*position];
  const auto below = std::span(records).subspan(*position + 1);
  const auto fitting = static_cast<size_t>(std::ranges::count_if(below, [&](const CsvRecord& row) {
    return row.fields.size() == header.fields.size() ||
           (row.fields.size() == widths->of_most_records && stops_early(row, header));
  }));
  // Prose has commas too, so a file that is not named as CSV must show numbers and keep to its width.
  const bool numbers_follow =
      !below.empty() && (has_number(below[0]) || (below.size() > 1 && states_units(below[0], below[1])));
  const bool three_quarters_fit = fitting * 4 >= below.size() * 3;
  if (!certain && !(numbers_follow && three_quarters_fit)) return std::nullopt;
  return CsvLayout{separator, *position, widths->of_most_records, (fitting + 1) * header.fields.size()};
}

}  // namespace

std::optional<CsvLayout> guess_csv_layout(std::string_view bytes, bool certain) {
  std::optional<CsvLayout> best;
  for (const char separator : {',', ';', '\t', '|'}) {
    if (separator == '|' && !may_separate_by_bars(bytes, certain)) continue;
    const auto layout = layout_with(separator, bytes, certain);
    if (layout && (!best || layout->cells > best->cells)) best = layout;
  }
  return best;
}

bool states_units(const CsvRecord& record, const CsvRecord& below) {
  const auto is_word = [](const std::string& field) { return !looks_numeric(field) && !contains(field, " "); };
  if (!std::ranges::all_of(record.fields, is_word)) return false;
  for (size_t i = 0; i < std::min(record.fields.size(), below.fields.size()); ++i) {
    if (parse_unit(replace_all(record.fields[i], "second", "s")) && looks_numeric(below.fields[i])) return true;
  }
  return false;
}

bool stops_early(const CsvRecord& row, const CsvRecord& header) {
  return row.fields.size() < header.fields.size() && row.fields.back().empty() && !header.fields.back().empty();
}

}  // namespace tracegold
