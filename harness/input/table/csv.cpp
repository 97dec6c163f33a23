#include "input/table/csv.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "base/text/quoting.hpp"
#include "base/text/strings.hpp"
#include "input/io/held_size.hpp"
#include "input/table/csv_layout.hpp"
#include "input/table/table_scan.hpp"

namespace tracegold {
namespace {

void add_line(Text& text, const CsvRecord& record, char separator) {
  std::string line = join(record.fields, {&separator, 1});
  line.erase(line.find_last_not_of(separator) + 1);
  // Excel's hint names the separator, which is no part of the content.
  if (!line.starts_with("sep=")) text.lines.push_back({std::move(line), record.line, text.tables.size()});
}

// The parser has dropped the blanks around cells, so those that are left stood inside quotes. Around a number they
// only align it.
template <class Item, class Field>
void keep_quoted_blanks(const CsvRecord& record, std::vector<Item>& items, Field Item::*text) {
  for (size_t i = 0; i < std::min(items.size(), record.fields.size()); ++i) {
    if (record.fields[i].size() > (items[i].*text).size() && !looks_numeric(items[i].*text))
      items[i].*text = record.fields[i];
  }
}

// A separator at the end of each line makes a last column with no header and no cells.
void drop_empty_columns(Table& table) {
  std::vector<size_t> kept;
  for (size_t i = 0; i < table.columns.size(); ++i) {
    const auto is_blank = [&](const Row& row) { return row.cells[i].text.empty(); };
    if (!table.columns[i].header.empty() || !std::ranges::all_of(table.rows, is_blank)) kept.push_back(i);
  }
  if (kept.size() == table.columns.size()) return;
  const auto narrow = [&](auto& items) {
    for (size_t i = 0; i < kept.size(); ++i) std::swap(items[i], items[kept[i]]);
    items.resize(kept.size());
  };
  narrow(table.columns);
  for (Row& row : table.rows) narrow(row.cells);
}

void add_units(Table& table, const CsvRecord& units) {
  for (size_t i = 0; i < std::min(units.fields.size(), table.columns.size()); ++i) {
    if (!units.fields[i].empty() && units.fields[i] != "-") table.columns[i].header += " (" + units.fields[i] + ")";
  }
}

// Where a table that ends the file would start: at the first line of quoted words, or else at the first of the last
// lines that have equally many separators, and that all have a blank after them or not.
size_t start_of_last_table(std::string_view bytes, bool certain) {
  static const Pattern quoted_header(R"re((?m)^("[A-Za-z][^"\n]*"(?:[,;]"[A-Za-z][^"\n]*"){2,}),?$)re");
  if (const auto header = quoted_header.groups(bytes))
    return static_cast<size_t>(header->front().data() - bytes.data());
  constexpr size_t kLongestPreamble = 1 << 20;
  std::string_view start = bytes.substr(0, kLongestPreamble);
  if (start.size() < bytes.size()) start = start.substr(0, start.rfind('\n'));
  std::vector<std::string_view> lines = split(start, '\n');
  std::erase_if(lines, [](std::string_view line) { return trim(line).empty() || line.starts_with("```"); });
  if (lines.empty()) return 0;
  const char separator =
      std::ranges::max(std::array{',', ';', '\t'}, {}, [&](char c) { return std::ranges::count(lines.back(), c); });
  const auto form_of = [&](std::string_view line) {
    static const Pattern quoted(R"("[^"]*")");
    std::string bare(line);
    if (contains(line, "\"")) quoted.replace(bare, "");
    return std::pair(std::ranges::count(bare, separator), contains(bare, std::string{separator, ' '}));
  };
  const auto usual = form_of(lines.back());
  if (usual.first < (certain ? 1 : 2)) return 0;
  const auto other =
      std::find_if(lines.rbegin(), lines.rend(), [&](std::string_view line) { return form_of(line) != usual; });
  return static_cast<size_t>(other.base()->data() - bytes.data());
}

// Whether the table has nothing but what a program may have printed, above that line.
bool has_no_numbers_above(const Table& table, size_t line) {
  const auto is_number = [](const Cell& cell) { return looks_numeric(cell.text); };
  return std::ranges::none_of(
      table.rows, [&](const Row& row) { return row.line < line && std::ranges::any_of(row.cells, is_number); });
}

// A comment, the fence of a Markdown block, or a footer such as "Total: 4 ms".
bool is_remark(const CsvRecord& record) {
  const std::string& first = record.fields[0];
  return record.fields.size() == 1 && (first.starts_with('#') || first.starts_with("```") || contains(first, ": "));
}

// Either of them may have a separator after its last cell.
bool is_as_wide(const CsvRecord& row, const CsvRecord& header) {
  const size_t width = header.fields.size();
  return row.fields.size() == width || (row.fields.size() == width + 1 && row.fields.back().empty()) ||
         (row.fields.size() + 1 == width && header.fields.back().empty());
}

std::optional<Csv> read_records(std::string_view bytes, bool certain, std::uint32_t first_line = 1) {
  const std::optional<CsvLayout> layout = guess_csv_layout(bytes, certain);
  if (!layout) return std::nullopt;

  CsvRecords records(bytes, layout->separator, first_line);
  Csv csv{.separator = layout->separator};
  Instances ragged;
  CsvRecord header;
  std::optional<CsvRecord> next = records.next();
  for (size_t i = 0; next; ++i) {
    const CsvRecord record = std::move(*next);
    next = records.next();
    check_held_columns(record.fields.size(), record.line);
    const std::vector<std::string_view> cells(record.fields.begin(), record.fields.end());
    const bool is_cut = !next && !bytes.ends_with('\n');
    if (i == layout->header) {
      header = record;
      Table& table = csv.text.tables.emplace_back(table_with_headers(cells, record.line));
      keep_quoted_blanks(record, table.columns, &Heading::header);
    } else if (record.unclosed_quote) {
      ragged.add([&] { return Example{{"", record.line}, "The file ends inside a quoted cell."}; });
    } else if (i < layout->header || is_remark(record)) {
      add_line(csv.text, record, layout->separator);
    } else if (i == layout->header + 1 && next && !is_units_row(cells) && states_units(record, *next)) {
      add_units(csv.text.tables[0], record);
    } else if (is_as_wide(record, header) ||
               (!is_cut && cells.size() == layout->usual_width && stops_early(record, header))) {
      Table& table = csv.text.tables[0];
      add_row(table, cells, record.line);
      if (!table.rows.empty()) keep_quoted_blanks(record, table.rows.back().cells, &Cell::text);
    } else {
      ragged.add([&] {
        return Example{{"", record.line},
                       fmt::format("Line {} has {}; the header has {}.", record.line, counted(cells.size(), "cell"),
                                   header.fields.size())};
      });
    }
  }
  drop_empty_columns(csv.text.tables[0]);
  ragged.report(csv.faults, Rule::table_syntax, Severity::error,
                fmt::format("The table has {} that cannot be put under its header.", counted(ragged.count(), "row")),
                "Look for a separator or quote inside a name, a decimal comma, or a file that is cut short.");
  return csv;
}

// Lines between blank lines, with their line ends.
struct Paragraph {
  std::string_view bytes;
  std::uint32_t line = 0;
};

std::vector<Paragraph> paragraphs_of(std::string_view bytes) {
  std::vector<Paragraph> paragraphs;
  bool after_blank = true;
  for (std::uint32_t number = 1; !bytes.empty(); ++number) {
    const std::string_view line = bytes.substr(0, std::min(bytes.find('\n'), bytes.size() - 1) + 1);
    bytes.remove_prefix(line.size());
    const bool is_blank = line.find_first_not_of(" \n") == std::string_view::npos;
    if (!is_blank && after_blank) paragraphs.push_back({line.substr(0, 0), number});
    if (!is_blank) {
      std::string_view& so_far = paragraphs.back().bytes;
      so_far = {so_far.data(), so_far.size() + line.size()};
    }
    after_blank = is_blank;
  }
  return paragraphs;
}

// Several reports in one stream, as `nsys stats --format csv` prints them: each paragraph is a table with a header of
// its own, or a remark. Nothing where a remark could be rows that a blank line parts from their header.
std::optional<Csv> read_sections(std::string_view bytes) {
  const std::vector<Paragraph> paragraphs = paragraphs_of(bytes);
  if (paragraphs.size() < 2) return std::nullopt;
  Csv all;
  for (const Paragraph& paragraph : paragraphs) {
    if (std::ranges::count(paragraph.bytes, '"') % 2 != 0) return std::nullopt;  // the blank line is inside a cell
    if (std::optional<Csv> section = read_records(paragraph.bytes, false, paragraph.line)) {
      for (TextLine& line : section->text.lines) {
        line.tables_above += all.text.tables.size();
        all.text.lines.push_back(std::move(line));
      }
      check_held_tables(all.text.tables.size() + 1, paragraph.line);
      all.text.tables.push_back(std::move(section->text.tables[0]));
      all.separator = section->separator;
      append(all.faults, std::move(section->faults));
      continue;
    }
    std::uint32_t number = paragraph.line;
    for (const std::string_view line : split(paragraph.bytes, '\n')) {
      if (trim(line).find_first_of(",;\t|") != std::string_view::npos) return std::nullopt;
      if (!line.empty()) all.text.lines.push_back({std::string(line), number++, all.text.tables.size()});
    }
  }
  if (all.text.tables.empty()) return std::nullopt;
  return all;
}

}  // namespace

std::optional<Csv> read_csv(std::string_view bytes, bool certain) {
  if (auto sections = read_sections(bytes)) return sections;
  std::optional<Csv> whole = read_records(bytes, certain);
  // The profiled program may have printed anything before the table. Blank lines in its place keep the numbering.
  const std::string_view before = bytes.substr(0, start_of_last_table(bytes, certain));
  const auto blanks = static_cast<size_t>(std::ranges::count(before, '\n'));
  if (before.empty() ||
      (whole && (whole->text.tables[0].line > blanks || !has_no_numbers_above(whole->text.tables[0], blanks + 1))))
    return whole;
  std::optional<Csv> csv =
      read_records(std::string(blanks, '\n').append(bytes.substr(before.size())), !whole && certain);
  if (!csv || (whole && csv->text.tables[0].line != blanks + 1)) return whole;
  std::vector<TextLine> lines;
  std::uint32_t number = 0;
  for (const std::string_view line : split(before, '\n')) {
    ++number;
    if (!trim(line).empty()) lines.push_back({std::string(line), number});
  }
  csv->text.lines.insert(csv->text.lines.begin(), lines.begin(), lines.end());
  return csv;
}

}  // namespace tracegold
