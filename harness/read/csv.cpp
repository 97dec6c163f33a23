#include "read/csv.hpp"

#include <csv.h>
#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <map>
#include <memory>
#include <utility>

#include "findings/interruption.hpp"
#include "read/held_size.hpp"
#include "read/table_scan.hpp"
#include "text/quoting.hpp"
#include "text/strings.hpp"

namespace tracegold {
namespace {

struct Record {
  std::vector<std::string> fields;
  std::uint32_t line = 0;
  bool unclosed_quote = false;
};

size_t filled(const Record& record) {
  return record.fields.size() - static_cast<size_t>(std::ranges::count(record.fields, ""));
}

// Gives the records that are not blank, one at a time, so that a large file's cells are never held twice.
class CsvRecords {
 public:
  CsvRecords(std::string_view bytes, char separator, std::uint32_t first_line) : bytes_(bytes), line_(first_line) {
    csv_init(&parser_, 0);
    csv_set_delim(&parser_, static_cast<unsigned char>(separator));
    csv_set_space_func(&parser_, [](unsigned char c) { return c == ' ' ? 1 : 0; });
    csv_set_blk_size(&parser_, std::max<size_t>(bytes.size() / 16, 128));  // it grows by this much, not by doubling
  }

  // Lines are fed one by one so that each record knows its number.
  std::optional<Record> next() {
    while (ready_.empty() && !bytes_.empty()) {
      stop_if_interrupted();
      const size_t size = std::min(bytes_.find('\n'), bytes_.size() - 1) + 1;
      if (current_.fields.empty()) current_.line = line_;
      csv_parse(&parser_, bytes_.data(), size, on_field, on_record, this);
      bytes_.remove_prefix(size);
      ++line_;
      if (bytes_.empty()) finish();
    }
    if (ready_.empty()) return std::nullopt;
    Record record = std::move(ready_.front());
    ready_.pop_front();
    return record;
  }

 private:
  // One field too many is kept, to be refused where no C code is on the stack.
  static void on_field(void* text, size_t size, void* data) {
    std::vector<std::string>& fields = static_cast<CsvRecords*>(data)->current_.fields;
    if (fields.size() <= kMostHeldColumns) fields.emplace_back(size == 0 ? "" : static_cast<const char*>(text), size);
  }

  static void on_record(int /*terminator*/, void* data) {
    CsvRecords& self = *static_cast<CsvRecords*>(data);
    if (filled(self.current_) > 0 || self.current_.fields.size() > kMostHeldColumns)
      self.ready_.push_back(std::move(self.current_));
    self.current_ = {};
  }

  void finish() {
    csv_set_opts(&parser_, CSV_STRICT | CSV_STRICT_FINI);
    if (csv_fini(&parser_, on_field, on_record, this) == 0) return;
    current_.unclosed_quote = true;
    ready_.push_back(std::exchange(current_, {}));
  }

  std::string_view bytes_;
  std::uint32_t line_;
  csv_parser parser_{};
  std::unique_ptr<csv_parser, decltype(&csv_free)> cleanup_{&parser_, csv_free};
  Record current_;
  std::deque<Record> ready_;
};

std::vector<Record> first_records(std::string_view bytes, char separator, size_t most) {
  CsvRecords reader(bytes, separator, 1);
  std::vector<Record> records;
  while (records.size() < most) {
    std::optional<Record> record = reader.next();
    if (!record) break;
    records.push_back(std::move(*record));
  }
  return records;
}

struct Guess {
  char separator = ',';
  size_t header = 0;  // index of the record
  size_t score = 0;
  size_t usual_width = 0;  // that of the most records
};

// What a program prints, such as "Tensor(shape=[2, 30], ...", is cut inside its brackets.
bool has_open_bracket(const std::string& field) {
  return std::ranges::count(field, '(') + std::ranges::count(field, '[') >
         std::ranges::count(field, ')') + std::ranges::count(field, ']');
}

// Units alone, such as "ms,B,GB/s,cycle", of which one is known and stands above a number.
bool states_units(const Record& record, const Record& below) {
  const auto is_word = [](const std::string& field) { return !looks_numeric(field) && !contains(field, " "); };
  if (!std::ranges::all_of(record.fields, is_word)) return false;
  for (size_t i = 0; i < std::min(record.fields.size(), below.fields.size()); ++i) {
    if (parse_unit(replace_all(record.fields[i], "second", "s")) && looks_numeric(below.fields[i])) return true;
  }
  return false;
}

// Nsight Compute stops most rows early, with a separator after their last cell. A row that lost a cell has none.
bool stops_early(const Record& row, const Record& header) {
  return row.fields.size() < header.fields.size() && row.fields.back().empty() && !header.fields.back().empty();
}

// The header is the first well-filled record without numbers that is as wide as most records are.
Guess guess_layout(std::string_view bytes, char separator, bool certain, GoldenVersion version) {
  const bool lenient = version > GoldenVersion::one;
  constexpr size_t kSampled = 50;
  const std::vector<Record> records = first_records(bytes, separator, kSampled);
  std::map<size_t, size_t> cells_by_width;
  for (const Record& record : records) {
    if (record.fields.size() > 1) cells_by_width[record.fields.size()] += record.fields.size();
  }
  if (cells_by_width.empty()) return {};
  const size_t width =
      std::ranges::max_element(cells_by_width, {}, [](const auto& entry) { return entry.second; })->first;
  const size_t usual_width =
      std::ranges::max_element(cells_by_width, {}, [](const auto& entry) { return entry.second / entry.first; })->first;
  size_t fullest = 0;
  for (const Record& record : records) fullest = std::max(fullest, std::min(filled(record), width));
  for (size_t i = 0; i < records.size(); ++i) {
    const Record& record = records[i];
    if (filled(record) < 2 || filled(record) * 3 < fullest * 2 || std::ranges::any_of(record.fields, looks_numeric))
      continue;
    if (lenient && !certain && std::ranges::any_of(record.fields, has_open_bracket)) continue;
    const bool surely_header = certain && i == 0 && record.fields.size() > 2;
    if (record.fields.size() + 1 < width && !surely_header) continue;
    const auto as_wide = [&](const Record& row) {
      return row.fields.size() == record.fields.size() ||
             (lenient && row.fields.size() == usual_width && stops_early(row, record));
    };
    const auto below = records.begin() + static_cast<std::ptrdiff_t>(i) + 1;
    const auto rows = static_cast<size_t>(std::count_if(below, records.end(), as_wide));
    const bool has_numbers =
        below != records.end() && (std::ranges::any_of(below->fields, looks_numeric) ||
                                   (lenient && i + 2 < records.size() && states_units(*below, records[i + 2])));
    if (!certain && (!has_numbers || rows * 4 < (records.size() - i - 1) * 3)) return {};
    return {separator, i, (rows + 1) * record.fields.size(), usual_width};
  }
  return {};
}

void add_line(Text& text, const Record& record, char separator) {
  std::string line = join(record.fields, {&separator, 1});
  line.erase(line.find_last_not_of(separator) + 1);
  // Excel's hint names the separator, which is no part of the content.
  if (!line.starts_with("sep=")) text.lines.push_back({std::move(line), record.line, text.tables.size()});
}

// The parser has dropped the blanks around cells, so those that are left stood inside quotes. Around a number they
// only align it.
template <class Item>
void keep_quoted_blanks(const Record& record, std::vector<Item>& items, std::string Item::*text) {
  for (size_t i = 0; i < std::min(items.size(), record.fields.size()); ++i) {
    if (record.fields[i].size() > (items[i].*text).size() && !looks_numeric(items[i].*text))
      items[i].*text = record.fields[i];
  }
}

// A separator at the end of each line makes a last column with no header and no cells.
void drop_empty_columns(Table& table) {
  for (size_t i = table.columns.size(); i-- > 0;) {
    const auto is_blank = [&](const Row& row) { return row.cells[i].text.empty(); };
    if (!table.columns[i].header.empty() || !std::ranges::all_of(table.rows, is_blank)) continue;
    table.columns.erase(table.columns.begin() + static_cast<std::ptrdiff_t>(i));
    for (Row& row : table.rows) row.cells.erase(row.cells.begin() + static_cast<std::ptrdiff_t>(i));
  }
}

void add_units(Table& table, const Record& units) {
  for (size_t i = 0; i < std::min(units.fields.size(), table.columns.size()); ++i) {
    if (!units.fields[i].empty() && units.fields[i] != "-") table.columns[i].header += " (" + units.fields[i] + ")";
  }
}

// Where a table that ends the file would start: at the first line of quoted words, or else at the first of the last
// lines that have equally many commas.
size_t start_of_last_table(std::string_view bytes) {
  static const Pattern quoted_header(R"re((?m)^("[A-Za-z][^"\n]*"(?:[,;]"[A-Za-z][^"\n]*"){2,}),?$)re");
  if (const auto header = quoted_header.groups(bytes))
    return static_cast<size_t>(header->front().data() - bytes.data());
  std::vector<std::string_view> lines = split(bytes, '\n');
  std::erase(lines, "");
  const auto commas = [](std::string_view line) { return std::ranges::count(line, ','); };
  size_t start = 0;
  for (auto line = lines.rbegin(); line != lines.rend() && commas(*line) > 1 && commas(*line) == commas(lines.back());
       ++line)
    start = static_cast<size_t>(line->data() - bytes.data());
  return start;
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

std::optional<Csv> read_records(std::string_view bytes, bool certain, GoldenVersion version,
                                std::uint32_t first_line = 1) {
  Guess best;
  for (const char separator : {',', ';', '\t', '|'}) {
    if (separator == '|' && (version <= GoldenVersion::two || !may_separate_by_bars(bytes, certain))) continue;
    if (const Guess guess = guess_layout(bytes, separator, certain, version); guess.score > best.score) best = guess;
  }
  if (best.score == 0) return std::nullopt;

  CsvRecords records(bytes, best.separator, first_line);
  Csv csv{.separator = best.separator};
  Instances ragged;
  Record header;
  std::optional<Record> next = records.next();
  for (size_t i = 0; next; ++i) {
    const Record record = std::move(*next);
    next = records.next();
    check_held_columns(record.fields.size(), record.line);
    const std::vector<std::string_view> cells(record.fields.begin(), record.fields.end());
    const size_t width = header.fields.size();
    const bool lenient = version > GoldenVersion::one;
    const bool is_cut = !next && !bytes.ends_with('\n');
    if (i == best.header) {
      header = record;
      Table& table = csv.text.tables.emplace_back(table_with_headers(cells, record.line));
      if (version > GoldenVersion::one) keep_quoted_blanks(record, table.columns, &Heading::header);
    } else if (record.unclosed_quote) {
      ragged.add([&] { return Example{{"", record.line}, "The file ends inside a quoted cell."}; });
    } else if (i < best.header || (cells.size() == 1 && (cells[0].starts_with('#') || cells[0].starts_with("```") ||
                                                         contains(cells[0], ": ")))) {
      add_line(csv.text, record, best.separator);
    } else if (lenient && i == best.header + 1 && next && !is_units_row(cells) && states_units(record, *next)) {
      add_units(csv.text.tables[0], record);
    } else if (cells.size() == width ||
               (lenient && !is_cut && cells.size() == best.usual_width && stops_early(record, header)) ||
               (cells.size() == width + 1 && cells.back().empty()) ||
               (cells.size() + 1 == width && header.fields.back().empty())) {
      Table& table = csv.text.tables[0];
      add_row(table, cells, record.line);
      if (version > GoldenVersion::one && !table.rows.empty())
        keep_quoted_blanks(record, table.rows.back().cells, &Cell::text);
    } else {
      ragged.add([&] {
        return Example{
            {"", record.line},
            fmt::format("Line {} has {}; the header has {}.", record.line, counted(cells.size(), "cell"), width)};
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
std::optional<Csv> read_sections(std::string_view bytes, GoldenVersion version) {
  const std::vector<Paragraph> paragraphs = paragraphs_of(bytes);
  if (paragraphs.size() < 2) return std::nullopt;
  Csv all;
  for (const Paragraph& paragraph : paragraphs) {
    if (std::ranges::count(paragraph.bytes, '"') % 2 != 0) return std::nullopt;  // the blank line is inside a cell
    if (std::optional<Csv> section = read_records(paragraph.bytes, false, version, paragraph.line)) {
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

std::optional<Csv> read_csv(std::string_view bytes, bool certain, GoldenVersion version) {
  if (auto sections = version > GoldenVersion::two ? read_sections(bytes, version) : std::nullopt) return sections;
  std::optional<Csv> csv = read_records(bytes, certain, version);
  if (csv || version == GoldenVersion::one) return csv;

  // The profiled program may have printed anything before the table. Blank lines in its place keep the numbering.
  const std::string_view before = bytes.substr(0, start_of_last_table(bytes));
  if (before.empty()) return std::nullopt;
  const auto blanks = static_cast<size_t>(std::ranges::count(before, '\n'));
  csv = read_records(std::string(blanks, '\n').append(bytes.substr(before.size())), certain, version);
  if (!csv) return std::nullopt;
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
