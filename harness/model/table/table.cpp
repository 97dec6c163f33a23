#include "model/table/table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>

#include "base/findings/interruption.hpp"
#include "base/text/quoting.hpp"
#include "base/text/strings.hpp"
#include "model/table/names.hpp"
#include "model/tree/value.hpp"

namespace tracegold {

double Cell::value() const {
  if (!is_number) return 0;
  // Rules ask several times for each cell. This reads all but a leading plus and what is outside a double's range.
  const std::string_view number = text;
  double nearest = 0;
  if (std::from_chars(number.data(), number.data() + number.size(), nearest).ec == std::errc{}) return nearest;
  return to_double(parse_amount(number).value_or(Amount{}).number);
}

Cell make_cell(std::string_view text) {
  stop_if_interrupted();  // every reader of tables comes by here
  Cell cell{text};
  const std::string_view start = text.substr(0, 2);
  // A leading zero marks a code or a hash, in which every character counts.
  const bool code = start.size() == 2 && start[0] == '0' && std::isdigit(static_cast<unsigned char>(start[1])) != 0;
  if (start.empty() || code || !contains("0123456789+-.", start.substr(0, 1))) return cell;
  if (const auto amount = parse_amount(text)) {
    constexpr int kFinestPlace = -(1 << 22);  // that a cell holds; only a number past every limit is finer
    cell.last_place = std::max(amount->number.last_place, kFinestPlace);
    cell.unit = amount->unit;
    cell.is_number = true;
  }
  return cell;
}

std::optional<size_t> find_column(const Table& table, std::string_view name) {
  for (size_t i = 0; i < table.columns.size(); ++i) {
    const Heading& column = table.columns[i];
    if (equal_ignoring_case(trim(column.header), name) || equal_ignoring_case(column.id, name)) return i;
  }
  return std::nullopt;
}

std::vector<std::string> headers_of(const Table& table) {
  std::vector<std::string> headers;
  headers.reserve(table.columns.size());
  for (const Heading& column : table.columns) headers.push_back(column.header);
  return headers;
}

std::string key_of(const Heading& column) {
  if (!column.id.empty()) return column.id;
  return column.path.empty() ? column.header : pointer_steps(column.path).back();
}

size_t naming_column(const Table& table, const std::function<bool(size_t)>& measured) {
  for (const std::string_view name : kNameColumns) {
    if (const auto column = find_column(table, name)) return *column;
  }
  for (size_t i = 0; !table.rows.empty() && i < table.columns.size(); ++i) {
    const Cell& cell = table.rows[0].cells[i];
    if (!cell.is_number && !cell.text.empty() && !(measured && measured(i))) return i;
  }
  return 0;
}

Place place_of(const Table& table, size_t row, size_t column) {
  const Row& at = table.rows[row];
  const Heading& in = table.columns[column];
  if (table.from_json) return {at.path.str() + in.path, at.line};

  return {fmt::format("row {} {}, column {}", row + 1, in_quotes(at.cells[naming_column(table)].text),
                      in_quotes(in.header)),
          at.line};
}

std::optional<LabelledLine> split_label(std::string_view line) {
  const size_t colon = line.find(": ");
  if (colon == std::string_view::npos) return std::nullopt;
  return LabelledLine{trim(line.substr(0, colon)), trim(line.substr(colon + 1))};
}

std::vector<Figure> labelled_figures(const Text& text) {
  std::vector<Figure> figures;
  for (const TextLine& line : text.lines) {
    const auto parts = split_label(line.text);
    Cell cell = make_cell(parts ? parts->value : "");
    if (cell.is_number || is_non_finite(cell.text))
      figures.push_back({std::string(parts->label), std::move(cell), {in_quotes(parts->label), line.line}});
  }
  return figures;
}

}  // namespace tracegold
