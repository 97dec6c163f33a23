#include "checks/sql/holds.hpp"

#include <fmt/format.h>

#include <set>

#include "base/text/quoting.hpp"
#include "base/text/strings.hpp"
#include "base/text/suggestion.hpp"

namespace tracegold {
namespace {

constexpr size_t kMostRowsShown = 5;

bool is_valid_sql(const std::string& sql) {
  try {
    return !Query(sql, Queried(), {}).columns().empty();
  } catch (const BadQuery&) {
    return false;
  }
}

// Line breaks end any comment in the user's text.
std::string as_subquery(const std::string& sql) { return fmt::format("(\n{}\n)", Query(sql, Queried(), {}).text()); }

std::string on_one_line(const std::string& sql) {
  std::string line = sql;
  Pattern(R"(\s+)").replace(line, " ");
  return abridge(trim(line), 200);
}

std::string hints_on_keys(const Query& query, const Queried& queried) {
  std::set<std::string> known;
  for (const QueriedOutput& output : queried.outputs()) {
    const Trace* trace = output.profile().trace.get();
    for (std::uint32_t form = 0; trace != nullptr && form < trace->arguments.forms(); ++form)
      known.insert(trace->arguments.keys_of(form).begin(), trace->arguments.keys_of(form).end());
  }
  std::string hints;
  for (const std::string& key : query.missing_keys()) {
    hints += fmt::format("\narg() never found the key {}.{}", in_quotes(key),
                         known.contains(key) ? "" : suggest(key, {known.begin(), known.end()}));
    if (count_lines(hints) >= kMostRowsShown) break;
  }
  return hints;
}

// Adds a line for the row, and gives the finding the first place that it meets.
void show_offender(const Query& query, const Queried& queried, const AnswerRow& row, Finding& finding) {
  std::vector<std::string> places;
  for (const std::int64_t id : query.ids_in(row)) {
    const QueriedOutput* output = queried.output_with(id);
    if (output == nullptr) continue;
    const std::string& file = output->profile().file;
    const Place place = output->place_of_id(id);
    places.push_back(fmt::format("{}{}{}{}", file, place.line > 0 ? fmt::format(":{}", place.line) : "",
                                 place.path.empty() ? "" : " ", place.path));
    if (!finding.file.empty()) continue;
    finding.file = file;
    finding.place = place;
  }
  std::vector<std::string> values;
  for (size_t i = 0; i + 1 < row.size(); ++i) {
    values.push_back(fmt::format("{}={}", abridge(query.columns()[i], 40),
                                 row[i].kind == Kind::null ? "NULL" : abridge(to_json(row[i]), 80)));
  }
  finding.message += fmt::format("\n{}{}{}", join(places, " and "), places.empty() ? "" : "  ", join(values, " "));
}

}  // namespace

bool vet_query(const std::string& sql, bool has_run) {
  const bool needs_run = Query(sql, Queried(), {}).calls("run_ns");
  if (needs_run && !has_run) throw BadQuery("run_ns() is the length of the run, but this case runs nothing.");
  return needs_run;
}

bool vet_expression(const QueryExpectation& expectation, bool has_run) {
  const std::vector<std::string> columns = Query(expectation.each, Queried(), {}).columns();
  const std::string rows = as_subquery(expectation.each);
  // After WHERE an aggregate is an error. Among the results it would make one row of many, or of none.
  const std::string as_condition = fmt::format("SELECT 1 FROM {} WHERE (\n{}\n)", rows, expectation.holds);
  try {
    return vet_query(as_condition, has_run);
  } catch (const BadQuery& problem) {
    if (const auto& column = problem.unknown_column()) {
      throw BadQuery(fmt::format(
          "The SQL is wrong: no such column: {}.{}\nThe expression sees only the columns that \"each\" selects: {}.{}",
          column->name, suggest(column->name, columns), join(columns, ", "), column->pointer));
    }
    const bool is_aggregate =
        !is_valid_sql(as_condition) && is_valid_sql(fmt::format("SELECT (\n{}\n) FROM {}", expectation.holds, rows));
    if (!is_aggregate) throw;
    throw BadQuery(fmt::format(
        "{}\nThe expression is about one row. Count or sum in \"each\", and name the result with AS.", problem.what()));
  }
}

QueryVerdict check_holds(const QueryExpectation& expectation, const Queried& queried, const QueryBounds& bounds) {
  // Without a run, run_ns() is NULL, which makes whatever depends on it NULL too, unless these words give it a value.
  static const Pattern sees_null(
      R"((?i)\b(?:case|coalesce|iif|is|isnull|\w*null\w*|select|typeof|quote|printf|format|json\w*|hex)\b)");
  const bool lacks_run = expectation.needs_run && !queried.run();
  if (lacks_run && (sees_null.found_in(expectation.holds) || vet_query(expectation.each, true))) return {};
  const std::string sql = fmt::format("SELECT *, (\n{}\n) IS {} FROM {}", expectation.holds,
                                      lacks_run ? "NOT FALSE" : "TRUE", as_subquery(expectation.each));
  Query query(sql, queried, bounds);
  size_t rows = 0;
  size_t offenders = 0;
  std::vector<AnswerRow> shown;
  query.run(
      [&](bool holds) {
        ++rows;
        return !holds && ++offenders <= kMostRowsShown;
      },
      [&](AnswerRow row) { shown.push_back(std::move(row)); });
  if (rows > 0 && offenders == 0) return {{}, query.outputs_read()};

  Finding finding = error_stated_at(
      expectation.line, Rule::expect_holds,
      rows == 0 ? fmt::format("The query should have rows, but has none: {}", on_one_line(expectation.each))
                : fmt::format("This is not true of {} of {}: {}", offenders, counted(rows, "row"),
                              on_one_line(expectation.holds)));
  for (const AnswerRow& row : shown) show_offender(query, queried, row, finding);
  if (offenders > shown.size()) finding.message += fmt::format("\n... and {} more.", offenders - shown.size());
  finding.message += hints_on_keys(query, queried);
  if (rows > 0 && finding.file.empty()) finding.message += "\nSelect id too, to see where a row is in its file.";
  return {{std::move(finding)}, query.outputs_read()};
}

}  // namespace tracegold
