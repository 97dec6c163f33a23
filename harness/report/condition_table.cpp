// What `provoke` ends with: a row for each case and a column for each condition.
#include <fmt/format.h>

#include <algorithm>

#include "base/text/strings.hpp"
#include "report/reporters.hpp"
#include "report/wording.hpp"

namespace tracegold {

std::string condition_table(const Report& report) {
  std::vector<std::vector<std::string>> rows{{"case"}};
  for (const Result& result : report.results) {
    for (size_t i = rows[0].size() - 1; i < result.conditions.size(); ++i)
      rows[0].push_back(result.conditions[i].condition);
  }
  const size_t columns = rows[0].size();
  if (columns == 1) return "";
  for (const Result& result : report.results) {
    if (!result.is_case) continue;
    std::vector<std::string> row{replace_all(for_terminal(result.name), "\n", " ")};
    for (const ConditionResult& tried : result.conditions) row.emplace_back(word_for_tried(tried.reaction));
    row.resize(columns, std::string(word_for_untried(result)));
    rows.push_back(std::move(row));
  }
  std::vector<size_t> widths(columns);
  for (const auto& row : rows) {
    for (size_t i = 0; i < columns; ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  std::string table = "\n";
  for (const auto& row : rows) {
    for (size_t i = 0; i + 1 < columns; ++i) table += fmt::format("{:<{}}  ", row[i], widths[i]);
    table += row.back() + "\n";
  }
  return table + "\n";
}

}  // namespace tracegold
