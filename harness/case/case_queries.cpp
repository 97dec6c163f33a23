#include "case/case_queries.hpp"

#include <set>

#include "base/text/strings.hpp"
#include "checks/sql/holds.hpp"

namespace tracegold {
namespace {

// JSON has no text of several lines, so a list stands for them.
std::string read_sql(const CaseField& field) {
  return field.is(Kind::array) ? join(field.texts(), "\n") : field.name();
}

void vet_sql_at(const CaseField& field, const std::function<void()>& vet) {
  try {
    vet();
  } catch (const BadQuery& problem) {
    field.fail(problem.what());
  }
}

}  // namespace

bool is_query_expectation(const CaseField& field) { return field["each"] || field["holds"]; }

QueryExpectation read_query_expectation(const CaseField& field, bool has_run) {
  field.allow({"each", "holds"});
  if (!field["each"] || !field["holds"])
    field.fail(
        R"(This needs both a query and an expression, as in {"each": "SELECT * FROM spans", "holds": "duration_ns > 0"}.)");
  QueryExpectation expectation{read_sql(*field["each"]), read_sql(*field["holds"]), field.line()};
  vet_sql_at(*field["each"], [&] { vet_query(expectation.each, has_run); });
  vet_sql_at(*field["holds"], [&] { expectation.needs_run = vet_expression(expectation, has_run); });
  return expectation;
}

void read_case_queries(const CaseField& root, Case& parsed) {
  const bool has_run = !parsed.commands.empty();
  for (const CaseField& field : root.elements_of("expect"))
    parsed.expectations.emplace_back(read_query_expectation(field, has_run));
  std::set<std::string> names;
  for (const CaseField& field : root.members_of("queries")) {
    static const Pattern plain(R"(\w[\w.-]{0,99})");
    if (!plain.matches_all_of(field.key()))
      field.fail("A query's name is that of its golden, so it has only letters, digits, dots, dashes and underscores.");
    if (!names.insert(lower_case(field.key())).second) field.fail("Two queries would share a golden. Rename one.");
    const GoldenQuery& query =
        parsed.golden_queries.emplace_back(GoldenQuery{field.key(), read_sql(field), field.line()});
    vet_sql_at(field, [&] { vet_query(query.sql, has_run); });
  }
  for (Output& output : parsed.outputs)
    output.queried = output.queried || !parsed.expectations.empty() || !names.empty();
}

std::string golden_name(const GoldenQuery& query) { return query.name + ".query"; }

}  // namespace tracegold
