#include "input/table/number_locale.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <utility>

#include "base/text/quoting.hpp"
#include "base/text/strings.hpp"
#include "input/table/table_scan.hpp"
#include "model/table/names.hpp"

namespace tracegold {
namespace {

constexpr std::string_view kMinusSign = "\u2212";

bool is_digit(char c) { return c >= '0' && c <= '9'; }

bool may_be_number(std::string_view cell) {
  return !cell.empty() &&
         (is_digit(cell[0]) || cell[0] == '-' || cell[0] == '+' || cell[0] == '.' || cell.starts_with(kMinusSign));
}

// The cell with a point and no grouping, if it is a number under that mark.
std::optional<std::string> respell(std::string_view cell, DecimalMark mark) {
  const std::array<std::string_view, 6> group_marks{
      mark == DecimalMark::point ? "," : ".", " ", "'", "\u00a0", "\u202f", "\u2019"};
  std::string text;
  if (cell.starts_with(kMinusSign) || cell.starts_with('-') || cell.starts_with('+')) {
    text = cell.starts_with('+') ? "+" : "-";
    cell.remove_prefix(cell.starts_with(kMinusSign) ? kMinusSign.size() : 1);
  }
  const auto leading_digits = [](std::string_view rest) {
    return static_cast<size_t>(std::ranges::find_if_not(rest, is_digit) - rest.begin());
  };
  const size_t first = leading_digits(cell);
  const bool may_group = first >= 1 && first <= 3 && cell[0] != '0';
  text += cell.substr(0, first);
  cell.remove_prefix(first);
  while (may_group) {
    const auto* group =
        std::ranges::find_if(group_marks, [&](std::string_view sign) { return cell.starts_with(sign); });
    if (group == group_marks.end() || leading_digits(cell.substr(group->size())) != 3) break;
    text += cell.substr(group->size(), 3);
    cell.remove_prefix(group->size() + 3);
  }
  if (mark == DecimalMark::comma && cell.starts_with('.')) return std::nullopt;
  if (mark == DecimalMark::comma && cell.starts_with(',') && leading_digits(cell.substr(1)) > 0) {
    text += '.';
    cell.remove_prefix(1);
  }
  text += replace_all(cell, "\u00a0", " ");
  if (!parse_amount(text)) return std::nullopt;
  return text;
}

struct Evidence {
  size_t only_point = 0;
  size_t only_comma = 0;
  size_t other_text = 0;            // a list such as 1,2,3 shows that 1,2 is no number either
  const Row* open_comma = nullptr;  // a row with a number such as 1,234
};

Evidence weigh(const Table& table, size_t column) {
  Evidence evidence;
  for (const Row& row : table.rows) {
    const std::string_view cell = row.cells[column].text;
    const bool has_comma = contains(cell, ",");
    if (!may_be_number(cell) || (!has_comma && (evidence.only_point > 0 || !contains(cell, ".")))) continue;
    const bool point = respell(cell, DecimalMark::point).has_value();
    const bool comma = respell(cell, DecimalMark::comma).has_value();
    if (point != comma) ++(point ? evidence.only_point : evidence.only_comma);
    if (!point && !comma && has_comma) ++evidence.other_text;
    if (point && comma && has_comma && evidence.open_comma == nullptr) evidence.open_comma = &row;
  }
  return evidence;
}

DecimalMark verdict(const Evidence& evidence) {
  if (evidence.only_point > 0 || evidence.other_text > 0) return DecimalMark::point;
  return evidence.only_comma > 0 ? DecimalMark::comma : DecimalMark::unknown;
}

enum class Content : std::uint8_t { numbers, mixed, mostly_words, words };

Content content_of(const Table& table, size_t column) {
  if (holds_words(table.columns[column].header)) return Content::words;
  size_t words = 0;
  size_t numbers = 0;
  for (const Row& row : table.rows) {
    const std::string_view cell = row.cells[column].text;
    if (cell.empty() || cell == "-") continue;
    const bool plain = std::ranges::all_of(cell, is_digit) || (is_digit(cell[0]) && parse_amount(cell));
    ++(plain || looks_numeric(cell) ? numbers : words);
  }
  if (words == 0) return Content::numbers;
  return words < numbers ? Content::mixed : Content::mostly_words;
}

void read_column(Table& table, size_t column, DecimalMark mark, bool may_respell, const Limits& limits) {
  for (Row& row : table.rows) {
    Cell& cell = row.cells[column];
    if (!may_be_number(cell.text)) continue;
    if (mark == DecimalMark::point) cell = make_cell(cell.text);
    if (!cell.is_number && may_respell) {
      // One cell with the other mark is still a number, where it can be read only that way.
      auto text = respell(cell.text, mark);
      if (!text && mark == DecimalMark::comma) text = respell(cell.text, DecimalMark::point);
      if (text) cell = make_cell(*text);
    }
    if (cell.is_number && cell.text.size() > limits.number_length)
      refuse(limits, &Limits::number_length, {"", row.line});
    if (cell.is_number && static_cast<std::uint64_t>(std::abs(cell.last_place)) > limits.exponent) {
      static const Pattern hash(R"([0-9eE]{7,})");  // such as 12e45678
      if (!table.columns[column].literal && !hash.matches_all_of(cell.text))
        refuse(limits, &Limits::exponent, {"", row.line});
      cell = {std::move(cell.text)};
    }
  }
}

}  // namespace

std::optional<std::string> with_case_of_unit(std::string_view amount) {
  static const Pattern shouted(R"(-?\d[\d.,]* ?(?:[NUM][Ss]|[num]S)|-?\d+[.,]\d+ ?S)");
  static const Pattern lowered(R"(-?\d[\d.,]* ?[kmg]b)");
  if ((amount.ends_with('S') || amount.ends_with('s')) && shouted.matches_all_of(amount)) return lower_case(amount);
  if (!amount.ends_with('b') || !lowered.matches_all_of(amount)) return std::nullopt;
  std::string restored(amount);
  char& prefix = restored[restored.size() - 2];
  prefix = static_cast<char>(std::toupper(prefix));
  return restored;
}

bool is_number_in_some_locale(std::string_view cell) {
  return may_be_number(cell) &&
         (parse_amount(cell) || respell(cell, DecimalMark::point) || respell(cell, DecimalMark::comma));
}

void read_numbers(Table& table, const NumberOptions& options, Findings& faults) {
  const DecimalMark stated = options.stated;
  const DecimalMark likely = options.likely;
  std::vector<Content> contents;
  std::vector<Evidence> evidence;
  DecimalMark of_table = stated;
  for (size_t column = 0; column < table.columns.size(); ++column) {
    if (!holds_words(table.columns[column].header)) {
      for (Row& row : table.rows) {
        if (const auto restored = with_case_of_unit(row.cells[column].text)) row.cells[column].text = *restored;
      }
    }
    const Content content = contents.emplace_back(content_of(table, column));
    const DecimalMark mark =
        verdict(evidence.emplace_back(content < Content::mostly_words ? weigh(table, column) : Evidence{}));
    if (stated == DecimalMark::unknown && of_table != DecimalMark::comma && mark != DecimalMark::unknown)
      of_table = mark;
  }
  bool warned = false;
  for (size_t column = 0; column < table.columns.size(); ++column) {
    DecimalMark mark = verdict(evidence[column]);
    if (mark == DecimalMark::unknown) mark = of_table;
    if (const Row* row = evidence[column].open_comma; mark == DecimalMark::unknown && row != nullptr) {
      mark = likely;
      if (!std::exchange(warned, true)) {
        faults.push_back(warning(
            Rule::table_ambiguous, {"column " + in_quotes(table.columns[column].header), row->line},
            fmt::format("The comma in {} may mark decimals or thousands; it was read as {}.\n"
                        "Say which with --decimal point or comma, or give the output \"decimal\": \"point\" or "
                        "\"comma\" in its case.",
                        in_quotes(row->cells[column].text), likely == DecimalMark::comma ? "decimals" : "thousands")));
      }
    }
    // What was read as a decimal comma may be that of a list, in which "64,100" is not "64,1".
    const Content content = contents[column];
    const bool comma = mark == DecimalMark::comma && content < Content::mostly_words;
    table.columns[column].literal = content != Content::numbers || (comma && stated == DecimalMark::unknown);
    if (content != Content::words)
      read_column(table, column, comma ? mark : DecimalMark::point, content < Content::mostly_words, options.limits);
  }
}

}  // namespace tracegold
