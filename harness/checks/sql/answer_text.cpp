#include "checks/sql/answer_text.hpp"

#include <algorithm>

#include "base/text/pattern.hpp"
#include "base/text/strings.hpp"
#include "base/text/utf8.hpp"
#include "checks/sql/tables.hpp"

namespace tracegold {
namespace {

// Calls `visit` for the columns' names, and then for each row.
void for_each_answer_line(const Answer& answer, const std::function<void(const AnswerRow&)>& visit) {
  visit(make_strings(answer.columns).items);
  for (const AnswerRow& row : answer.rows) visit(row);
}

std::string shown_in_table(const Value& value) {
  return value.kind == Kind::null ? "NULL" : replace_all(printable(value.text), "\n", "\\n");
}

std::string csv_cell(const Value& value) {
  // A spreadsheet takes such text for a formula, even in quotes.
  const bool is_formula = value.kind == Kind::string && value.text.view().find_first_of("=+-@\t\r") == 0;
  const std::string text = (is_formula ? "'" : "") + value.text.str();
  const bool plain = value.kind == Kind::null || (!text.empty() && text.find_first_of(",\"\r\n") == std::string::npos);
  return plain ? text : '"' + replace_all(text, "\"", "\"\"") + '"';
}

}  // namespace

std::string answer_as_table(const Answer& answer) {
  constexpr size_t kWidestPadded = 80;  // one long value does not widen all rows
  std::vector<size_t> widths(answer.columns.size());
  for_each_answer_line(answer, [&](const AnswerRow& row) {
    for (size_t i = 0; i < row.size(); ++i)
      widths[i] = std::max(widths[i], std::min(count_code_points(shown_in_table(row[i])), kWidestPadded));
  });
  std::string text;
  for_each_answer_line(answer, [&](const AnswerRow& row) {
    for (size_t i = 0; i < row.size(); ++i) {
      const std::string cell = shown_in_table(row[i]);
      const std::string padding(widths[i] - std::min(widths[i], count_code_points(cell)), ' ');
      const bool last = i + 1 == row.size();
      const bool numeric = !answer.rows.empty() && answer.rows[0][i].kind == Kind::number;
      text.append(numeric ? padding : "")
          .append(cell)
          .append(numeric || last ? "" : padding)
          .append(last ? "\n" : "  ");
    }
  });
  return text;
}

std::string answer_as_csv(const Answer& answer) {
  std::string text;
  for_each_answer_line(answer, [&](const AnswerRow& row) {
    for (size_t i = 0; i < row.size(); ++i) text.append(csv_cell(row[i])).append(i + 1 == row.size() ? "\n" : ",");
  });
  return text;
}

Value answer_as_json(Answer answer) {
  Value json = make_object();
  add(json, "columns", make_strings(answer.columns));
  Value& rows = add(json, "rows", make_array());
  for (AnswerRow& row : answer.rows) rows.items.push_back(make_array(std::move(row)));
  return json;
}

std::vector<std::string> answer_as_lines(const Answer& answer, const std::string& sql) {
  std::vector<std::string> lines;
  for_each_answer_line(answer, [&](const AnswerRow& row) {
    std::string& line = lines.emplace_back();
    for (const Value& value : row) line.append(line.empty() ? "" : ", ").append(to_json(value));
  });
  static const Pattern ordered(R"((?i)\border\s+by\b)");
  if (!ordered.found_in(sql)) std::sort(lines.begin() + 1, lines.end());
  return lines;
}

Answer list_query_tables(const Queried& queried, const QueryBounds& bounds) {
  const bool counts = !queried.outputs().empty();
  Answer listing{{"table", counts ? "rows" : "a row is", "columns"}};
  for (const QueryTable& table : query_tables()) {
    const std::string name(table.name);
    listing.rows.push_back({make_string(name),
                            counts ? answer_to("SELECT count(*) FROM " + name, queried, bounds).rows[0][0]
                                   : make_string(std::string(table.row)),
                            make_string(join({table.columns.begin(), table.columns.end()}, ", "))});
  }
  return listing;
}

}  // namespace tracegold
