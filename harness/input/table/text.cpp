#include "input/table/text.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "input/io/held_size.hpp"
#include "input/table/csv.hpp"
#include "input/table/matched_rows.hpp"
#include "input/table/printed_text.hpp"

#include "base/text/quoting.hpp"
#include "base/text/strings.hpp"
#include "base/text/utf8.hpp"
#include "input/io/decompressor.hpp"

namespace tracegold {
namespace {

// In a text that is all capitals, "120MS" must be a time before it can show where a table is, or be a footer's total.
void restore_case_of_units(std::string& bytes) {
  if (std::ranges::any_of(bytes, [](char c) { return c >= 'a' && c <= 'z'; })) return;
  for (size_t start = 0; start < bytes.size();) {
    const size_t end = std::min(bytes.find_first_of(" \t\n|,;", start), bytes.size());
    if (const auto restored = with_case_of_unit(std::string_view(bytes).substr(start, end - start)))
      bytes.replace(start, restored->size(), *restored);
    start = end + 1;
  }
}

// A spinner draws over itself with backspaces, and DOS ends a file with Ctrl-Z.
std::string as_on_screen(std::string_view bytes) {
  std::string shown;
  for (const char byte : bytes) {
    if (byte != '\b' && byte != '\a' && byte != '\x1A') shown += byte;
    if (byte != '\b' || shown.empty() || shown.back() == '\n') continue;
    while (shown.size() > 1 && continues_code_point(shown.back())) shown.pop_back();
    shown.pop_back();
  }
  return shown;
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

std::string undecorated(std::string bytes) {
  if (bytes.starts_with(kByteOrderMark)) bytes.erase(0, kByteOrderMark.size());
  if (contains(bytes, "\r")) bytes = replace_all(replace_all(bytes, "\r\n", "\n"), "\r", "\n");
  // A table that was copied from a web page is padded with no-break spaces. A lone one is content.
  if (contains(bytes, "\u00a0\u00a0") || contains(bytes, "|\u00a0")) bytes = replace_all(bytes, "\u00a0", " ");
  if (contains(bytes, "\x1B")) Pattern(R"(\x1B\[[0-9;]*[mK])").replace(bytes, "");
  if (bytes.find_first_of("\a\b\x1A") != std::string::npos) bytes = as_on_screen(bytes);
  if (contains(bytes, "\xE2\x94") || contains(bytes, "\xE2\x95")) {
    Pattern("[\u2502\u2503\u2551]").replace(bytes, "|");
    Pattern("[\u2500-\u257f]").replace(bytes, "-");
  }
  return bytes;
}

Text read_text(const Source& source, const TextOptions& options, Findings& faults) {
  std::string bytes = read_all(source);
  if (const size_t bad = find_invalid_utf8(bytes); bad != std::string::npos) {
    faults.push_back(error(Rule::file_encoding, {"", count_lines(std::string_view(bytes).substr(0, bad)) + 1},
                           fmt::format("The text is not UTF-8 from byte {}: {}.\nSave it as UTF-8, or look for a name "
                                       "that is cut in the middle of a character.",
                                       bad, in_quotes(bytes.substr(bad, 20)))));
  }
  if (const size_t zero = bytes.find('\0'); zero != std::string::npos) {
    faults.push_back(
        error(Rule::file_encoding, {"", count_lines(std::string_view(bytes).substr(0, zero)) + 1},
              fmt::format("The text has a zero byte (NUL) at offset {}.\nLook for a buffer that is written "
                          "past its text, or for two writers of one file.",
                          zero)));
  }
  bytes = undecorated(std::move(bytes));
  const bool has_patterns = !options.row_patterns.empty();
  if (!has_patterns) restore_case_of_units(bytes);

  const std::string name(without_compression_suffix(lower_case(source.name)));
  const bool named_csv = name.ends_with(".csv") || name.ends_with(".tsv");
  check_held_cells(bytes, !named_csv || has_patterns, source.limits);
  std::optional<Csv> csv = has_patterns ? std::nullopt : read_csv(bytes, named_csv);
  Findings syntax_faults;
  const auto read_lines = [&](std::string_view lines, Findings& found) {
    return read_printed(lines, options.layouts, found);
  };
  Text text;
  if (has_patterns) {
    text = read_with_patterns(bytes, options.row_patterns, read_lines, syntax_faults);
  } else if (!csv || !named_csv) {
    if (named_csv) check_held_cells(bytes, true, source.limits);
    text = read_lines(bytes, syntax_faults);
  }
  DecimalMark likely = DecimalMark::point;
  // Bars give a printed table as many cells, but with CSV's quotes left on them.
  if (csv && ((csv->separator == '|' && csv->faults.empty()) || count_cells(csv->text) > count_cells(text))) {
    text = std::move(csv->text);
    syntax_faults = std::move(csv->faults);
    if (csv->separator == ';') likely = DecimalMark::comma;
  }
  append(faults, std::move(syntax_faults));
  for (Table& table : text.tables) read_numbers(table, {options.decimal, likely, source.limits}, faults);
  Indentation indentation;
  for (TextLine& line : text.lines) {
    line.depth = indentation.depth_of(line.text);
    use_single_blanks(line);
  }
  return text;
}

}  // namespace tracegold
