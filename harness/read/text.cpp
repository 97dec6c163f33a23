#include "read/text.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "model/wording.hpp"
#include "read/csv.hpp"
#include "read/json_stream.hpp"
#include "read/text_golden.hpp"

namespace tracegold {
namespace {

// Takes out what only decorates: colours, carriage returns, and the characters of boxed tables.
std::string undecorated(std::string bytes) {
  if (bytes.starts_with(kByteOrderMark)) bytes.erase(0, kByteOrderMark.size());
  if (contains(bytes, "\r")) bytes = replace_all(replace_all(bytes, "\r\n", "\n"), "\r", "\n");
  if (contains(bytes, "\x1B")) Pattern(R"(\x1B\[[0-9;]*[mK])").replace(bytes, "");
  if (contains(bytes, "\xE2\x94") || contains(bytes, "\xE2\x95")) {
    Pattern("[\u2502\u2503\u2551]").replace(bytes, "|");
    Pattern("[\u2500-\u257f]").replace(bytes, "-");
  }
  return bytes;
}

std::vector<Line> non_blank_lines(std::string_view bytes) {
  std::vector<Line> lines;
  std::uint32_t number = 0;
  for (const std::string_view text : split(bytes, '\n')) {
    ++number;
    if (!trim(text).empty()) lines.push_back({text, number, !lines.empty() && lines.back().number + 1 < number});
  }
  // In a file with a blank line after every line, they say nothing about where a table ends.
  const auto spaced = static_cast<size_t>(std::ranges::count_if(lines, &Line::after_blank));
  if (lines.size() > 2 && spaced + 1 == lines.size()) {
    for (Line& line : lines) line.after_blank = false;
  }
  return lines;
}

std::optional<Scanned> scan_table(Lines lines, const TextOptions& options) {
  for (const RowLayout& layout : options.layouts) {
    if (auto found = scan_layout(lines, layout)) return found;
  }
  if (auto found = scan_pipe_table(lines)) return found;
  return scan_aligned_table(lines);
}

Text read_printed(std::string_view bytes, const TextOptions& options) {
  const std::vector<Line> lines = non_blank_lines(bytes);
  Text text;
  for (Lines rest = lines; !rest.empty();) {
    size_t taken = 1;
    if (is_rule(rest[0].text)) {
      // Its length follows the column widths, which do not count.
    } else if (auto found = scan_table(rest, options)) {
      taken = found->lines;
      text.tables.push_back(std::move(found->table));
    } else {
      text.lines.push_back({std::string(rest[0].text), rest[0].number, text.tables.size()});
    }
    rest = rest.subspan(taken);
  }
  return text;
}

void use_single_blanks(TextLine& line) {
  const std::vector<std::string_view> words = split_words(line.text);
  line.text = join({words.begin(), words.end()}, " ");
}

size_t count_cells(const Text& text) {
  size_t cells = 0;
  for (const Table& table : text.tables) cells += table.columns.size() * (table.rows.size() + 1);
  return cells;
}

}  // namespace

Text read_text(const Source& source, const TextOptions& options, Findings& faults) {
  std::string bytes = read_all(source);
  if (const size_t bad = find_invalid_utf8(bytes); bad != std::string::npos) {
    faults.push_back(error("file.encoding", {"", count_lines(std::string_view(bytes).substr(0, bad)) + 1},
                           fmt::format("The text is not UTF-8 from byte {}: {}.\nSave it as UTF-8, or look for a name "
                                       "that is cut in the middle of a character.",
                                       bad, in_quotes(bytes.substr(bad, 20)))));
  }
  bytes = undecorated(std::move(bytes));
  if (auto golden = read_text_golden(bytes)) return std::move(*golden);

  const std::string name = lower_case(source.name);
  const bool named_csv = name.ends_with(".csv") || name.ends_with(".tsv") || name.ends_with(".csv.gz");
  std::optional<Csv> csv = read_csv(bytes, named_csv);
  Text text = csv && named_csv ? Text{} : read_printed(bytes, options);
  DecimalMark likely = DecimalMark::point;
  if (csv && count_cells(csv->text) > count_cells(text)) {
    text = std::move(csv->text);
    append(faults, std::move(csv->faults));
    if (csv->separator == ';') likely = DecimalMark::comma;
  }
  for (Table& table : text.tables) read_numbers(table, options.decimal, likely, source.limits, faults);
  for (TextLine& line : text.lines) use_single_blanks(line);
  return text;
}

}  // namespace tracegold
