#include "golden/diff/text_compare.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "base/findings/interruption.hpp"
#include "base/text/contrast.hpp"
#include "base/text/quoting.hpp"
#include "base/text/strings.hpp"
#include "golden/diff/pairing.hpp"
#include "golden/diff/reordering.hpp"
#include "model/table/names.hpp"

namespace tracegold {
namespace {

// Equal only for cells that are equal. Up to 15 digits, one double is one decimal value.
Hash content_of(const Cell& cell, bool literal) {
  constexpr size_t kLongestExact = 15;
  if (literal || !cell.is_number || cell.text.size() > kLongestExact) return hash_of(cell.text);
  const double value = cell.value();
  return std::isnormal(value) ? combine(static_cast<Hash>(cell.unit), std::bit_cast<Hash>(value)) : hash_of(cell.text);
}

std::string spell(const Row& row) {
  std::vector<std::string> cells;
  cells.reserve(row.cells.size());
  for (const Cell& cell : row.cells) cells.push_back(cell.text.str());
  return join(cells, " | ");
}

std::string spell_depths(std::string_view what, std::uint32_t expected, std::uint32_t actual) {
  return fmt::format("This {} was indented by {}, and now is by {}.", what, counted(expected, "level"), actual);
}

class TableComparer {
 public:
  TableComparer(const Table& expected, const Table& actual, const Leeway& leeway, Differences& differences)
      : expected_(expected),
        actual_(actual),
        leeway_(leeway),
        differences_(differences),
        key_(key_for(leeway, actual)),
        naming_(naming_column(actual)),
        expected_naming_(naming_column(expected)) {}

  void run() {
    pair_columns();
    const Matched matched = leeway_.tolerances.empty() ? Matched::leave_out : Matched::include;
    const Fingerprints first = fingerprints(expected_, &ColumnPair::expected);
    const Fingerprints second = fingerprints(actual_, &ColumnPair::actual);
    const auto equal_at = [&](size_t row) {
      return expected_.rows[row].depth == actual_.rows[row].depth &&
             std::ranges::none_of(columns_,
                                  [&](const ColumnPair& column) { return gap_in(row, row, column).has_value(); });
    };
    if (equal_in_place(first, second, matched, equal_at)) return;
    for (const Row& row : expected_.rows) long_names_.add(row.cells[expected_naming_].text);
    for (const Row& row : actual_.rows) long_names_.add(row.cells[naming_].text);
    const ListWording wording{"row", [&](const Pair& pair) { return describe_move(pair); }};
    for (const Pair& pair : key_ != nullptr
                                ? pair_by_key(first, second, matched)
                                : pair_without_key(first, second, matched, leeway_.listing, wording, differences_)) {
      if (differences_.full()) break;
      compare_rows(pair);
    }
  }

 private:
  struct ColumnPair {
    size_t expected;
    size_t actual;
    const ToleranceRule* tolerance;
    bool identifies;
    bool literal;
  };

  void pair_columns() {
    const auto prints = [](const Table& table) {
      Fingerprints headers;
      for (const Heading& column : table.columns) headers.content.push_back(hash_of(column.header));
      headers.identity = headers.content;
      return headers;
    };
    for (const Pair& pair : pair_in_order(prints(expected_), prints(actual_), Matched::include)) {
      const auto first =
          pair.expected != Pair::kNone ? std::optional(expected_.columns[pair.expected].header) : std::nullopt;
      const auto second =
          pair.actual != Pair::kNone ? std::optional(actual_.columns[pair.actual].header) : std::nullopt;
      const std::string column =
          "column " + (first && second ? in_quotes_against(*second, *first) : in_quotes(second ? *second : *first));
      const auto add = [&](Rule rule, std::string_view what) {
        differences_.add(
            {rule, {column, actual_.line}, expected_.line, fmt::format("The {} {}.", column, what), first, second});
      };
      if (!first || !second) {
        add(first ? Rule::diff_missing : Rule::diff_extra, first ? "is gone" : "is new");
        continue;
      }
      if (pair.moved)
        add(Rule::diff_moved, fmt::format("moved from position {} to {}", pair.expected + 1, pair.actual + 1));
      if (first != second) add(Rule::diff_renamed, "was " + in_quotes_against(*first, *second));
      const auto names_it = [&](const std::string& field) { return find_column(actual_, field) == pair.actual; };
      columns_.push_back({pair.expected, pair.actual, tolerance_at(leeway_, Path{*second}),
                          key_ != nullptr ? std::ranges::any_of(key_->fields, names_it) : pair.actual == naming_,
                          expected_.columns[pair.expected].literal || actual_.columns[pair.actual].literal});
    }
  }

  [[nodiscard]] Fingerprints fingerprints(const Table& table, size_t ColumnPair::*side) const {
    Fingerprints prints;
    for (const Row& row : table.rows) {
      stop_if_interrupted();
      Hash content = row.depth;
      Hash identity = 0;
      for (const ColumnPair& column : columns_) {
        const Hash cell = content_of(row.cells[column.*side], column.literal);
        if (column.tolerance == nullptr || (key_ != nullptr && column.identifies)) content = combine(content, cell);
        if (column.identifies) identity = combine(identity, cell);
      }
      prints.content.push_back(content);
      prints.identity.push_back(identity);
    }
    return prints;
  }

  [[nodiscard]] std::optional<std::string> gap_in(size_t expected_row, size_t actual_row,
                                                  const ColumnPair& column) const {
    const Cell& first = expected_.rows[expected_row].cells[column.expected];
    const Cell& second = actual_.rows[actual_row].cells[column.actual];
    if (first.text == second.text) return std::nullopt;
    const bool measured = !column.literal || column.tolerance != nullptr || first.unit != Unit::none ||
                          unit_in_name(actual_.columns[column.actual].header) != Unit::none;
    return measured && first.is_number && second.is_number
               ? compare_amounts(first.text, second.text, column.tolerance,
                                 unit_in_name(actual_.columns[column.actual].header))
               : "";
  }

  [[nodiscard]] Difference describe_move(const Pair& pair) const {
    return {Rule::diff_moved, place_of(actual_, pair.actual, naming_), expected_.rows[pair.expected].line,
            fmt::format("This row was row {}, and is now row {}.", pair.expected + 1, pair.actual + 1)};
  }

  void add_lone_row(const Pair& pair) {
    const bool added = pair.expected == Pair::kNone;
    const size_t index = added ? pair.actual : pair.expected;
    const Row& row = (added ? actual_ : expected_).rows[index];
    const std::string name = long_names_.quoted(row.cells[added ? naming_ : expected_naming_].text);
    Difference difference{added ? Rule::diff_extra : Rule::diff_missing,
                          {fmt::format("row {} {}", index + 1, name), added ? row.line : actual_.line},
                          added ? expected_.line : row.line,
                          fmt::format("This row is {}: {}", added ? "new" : "gone",
                                      replace_all(abridge(spell(row), kLongestItem), "\n", "\\n"))};
    (added ? difference.actual : difference.expected) = spell(row);
    differences_.add(std::move(difference));
  }

  void compare_rows(const Pair& pair) {
    if (pair.expected == Pair::kNone || pair.actual == Pair::kNone) return add_lone_row(pair);
    const Row& first = expected_.rows[pair.expected];
    const Row& second = actual_.rows[pair.actual];
    const size_t before = differences_.size();
    if (pair.moved) differences_.add(describe_move(pair));
    if (first.depth != second.depth) {
      differences_.add({Rule::diff_moved, place_of(actual_, pair.actual, 0), first.line,
                        spell_depths("row", first.depth, second.depth)});
    }
    SideBySide picture;
    for (const ColumnPair& column : columns_) {
      const std::string_view expected = first.cells[column.expected].text;
      const std::string_view actual = second.cells[column.actual].text;
      const std::string& header = actual_.columns[column.actual].header;
      const auto gap = gap_in(pair.expected, pair.actual, column);
      if (constexpr size_t kMostFields = 40; picture.fields.size() < kMostFields || (gap && !differences_.full())) {
        picture.fields.push_back(contrasted_field(header, expected, actual, gap.has_value()));
      }
      if (!gap) continue;
      const std::string change = gap->empty()
                                     ? spell_change(fmt::format("\"{}\"", expected), fmt::format("\"{}\"", actual), "")
                                     : spell_change(expected, actual, *gap);
      differences_.add({Rule::diff_value, place_of(actual_, pair.actual, column.actual), first.line,
                        fmt::format("{}: {}.", in_quotes(header), change), std::string(expected), std::string(actual),
                        header});
    }
    differences_.illustrate(before, picture);
  }

  const Table& expected_;
  const Table& actual_;
  const Leeway& leeway_;
  Differences& differences_;
  const KeyRule* key_;
  size_t naming_;  // the column that names the actual rows
  size_t expected_naming_;
  LongNames long_names_;
  std::vector<ColumnPair> columns_;
};

// A line or a table, in the order of the file.
struct Block {
  const TextLine* line = nullptr;
  const Table* table = nullptr;
};

std::vector<Block> blocks_of(const Text& text, Fingerprints& prints) {
  std::vector<Block> blocks;
  size_t tables = 0;
  const auto add_tables = [&](size_t until) {
    for (; tables < until; ++tables) {
      blocks.push_back({.table = &text.tables[tables]});
      prints.content.push_back(hash_of(join(headers_of(text.tables[tables]), "|")));
      prints.identity.push_back(1);
    }
  };
  for (const TextLine& line : text.lines) {
    add_tables(line.tables_above);
    blocks.push_back({&line});
    const auto parts = split_label(line.text);
    prints.content.push_back(hash_of(line.text));
    prints.identity.push_back(parts ? hash_of(parts->label) : 0);
  }
  add_tables(text.tables.size());
  return blocks;
}

// Word by word, so that numbers in a line are compared as numbers.
void compare_lines(const TextLine& expected, const TextLine& actual, const Leeway& leeway, Differences& differences) {
  const auto first_parts = split_label(expected.text);
  const auto second_parts = split_label(actual.text);
  const bool labelled = first_parts && second_parts && first_parts->label == second_parts->label;
  const std::string label(labelled ? first_parts->label : "");
  const ToleranceRule* tolerance = labelled ? tolerance_at(leeway, Path{label}) : nullptr;
  std::vector<std::string_view> first = split_words(expected.text);
  std::vector<std::string_view> second = split_words(actual.text);
  if (labelled && parse_amount(first_parts->value) && parse_amount(second_parts->value)) {
    first = {first_parts->value};
    second = {second_parts->value};
  }
  std::optional<std::string> gap = first.size() == second.size() ? std::nullopt : std::optional<std::string>("");
  for (size_t i = 0; !gap && i < first.size(); ++i) {
    if (first[i] == second[i]) continue;
    // A word such as the version in "release 1.10" is a number only where it is all that a label has.
    const bool measured = (first.size() == 1 && !holds_words(label)) ||
                          parse_amount(first[i]).value_or(Amount{}).unit != Unit::none || tolerance != nullptr;
    gap = measured && make_cell(std::string(first[i])).is_number
              ? compare_amounts(first[i], second[i], tolerance, unit_in_name(label))
              : "";
  }
  if (!gap) return;
  differences.add(
      {Rule::diff_value,
       {fmt::format("line {}", actual.line), actual.line},
       expected.line,
       fmt::format("This line changed: {}.", spell_change('"' + expected.text + '"', '"' + actual.text + '"', *gap)),
       expected.text,
       actual.text,
       label});
}

void add_lone_block(const Block& block, bool added, const LongNames& long_lines, Differences& differences) {
  const std::uint32_t line = block.line != nullptr ? block.line->line : block.table->line;
  const std::string text = block.line != nullptr ? block.line->text : join(headers_of(*block.table), " | ");
  Difference difference{added ? Rule::diff_extra : Rule::diff_missing,
                        {fmt::format("line {}{}", line, added ? "" : " of the expected text"), added ? line : 0},
                        added ? 0 : line,
                        fmt::format("This {} is {}: {}", block.line != nullptr ? "line" : "table",
                                    added ? "new" : "gone", long_lines.quoted(text))};
  (added ? difference.actual : difference.expected) = text;
  differences.add(std::move(difference));
}

}  // namespace

void compare_texts(const Text& expected, const Text& actual, const Leeway& leeway, Differences& differences) {
  Fingerprints first_prints;
  Fingerprints second_prints;
  const std::vector<Block> first = blocks_of(expected, first_prints);
  const std::vector<Block> second = blocks_of(actual, second_prints);
  LongNames long_lines;
  if (first_prints.content != second_prints.content) {
    for (const TextLine& line : expected.lines) long_lines.add(line.text);
    for (const TextLine& line : actual.lines) long_lines.add(line.text);
  }
  for (const Pair& pair : pair_in_order(first_prints, second_prints, Matched::include)) {
    if (differences.full()) break;
    const Block was = pair.expected != Pair::kNone ? first[pair.expected] : Block{};
    const Block is = pair.actual != Pair::kNone ? second[pair.actual] : Block{};
    if (was.table != nullptr && is.table != nullptr && !pair.moved) {
      TableComparer(*was.table, *is.table, leeway, differences).run();
    } else if (was.line != nullptr && is.line != nullptr && !pair.moved) {
      if (was.line->depth != is.line->depth) {
        differences.add({Rule::diff_moved,
                         {in_quotes(is.line->text), is.line->line},
                         was.line->line,
                         spell_depths("line", was.line->depth, is.line->depth)});
      }
      if (was.line->text != is.line->text) compare_lines(*was.line, *is.line, leeway, differences);
    } else {
      if (pair.expected != Pair::kNone) add_lone_block(was, false, long_lines, differences);
      if (pair.actual != Pair::kNone) add_lone_block(is, true, long_lines, differences);
    }
  }
}

}  // namespace tracegold
