#include "suite/querying.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "model/golden_header.hpp"
#include "process/supervision.hpp"
#include "query/answer_text.hpp"
#include "query/holds.hpp"
#include "suite/case_queries.hpp"
#include "suite/variant.hpp"
#include "text/quoting.hpp"
#include "text/strings.hpp"

namespace tracegold {
namespace {

// Nothing where one of them could not be read, which fails or breaks the case.
std::optional<Queried> open_for_queries(std::span<const Inspected> outputs) {
  std::vector<const Profile*> profiles;
  for (const Inspected& output : outputs) {
    if (!output.profile) return std::nullopt;
    profiles.push_back(&*output.profile);
  }
  return Queried(profiles, outputs[0].run ? std::optional(elapsed(*outputs[0].run)) : std::nullopt);
}

// Whatever ends a query is said of the line of the case file that has it.
void attempt_query(Findings& findings, std::uint32_t line, const std::function<void()>& work) {
  const size_t earlier = findings.size();
  attempt(findings, "", [&] {
    try {
      work();
    } catch (const BadQuery& problem) {
      throw Stop(Rule::case_invalid, {}, problem.what());
    }
  });
  for (size_t i = earlier; i < findings.size(); ++i) {
    if (findings[i].stated_in.empty()) findings[i].stated_line = line;
  }
}

Findings check_all_hold(const std::vector<QueryExpectation>& expectations, std::span<Inspected> outputs,
                        const Limits& limits) {
  Findings findings;
  if (expectations.empty()) return findings;
  const std::optional<Queried> queried = open_for_queries(outputs);
  if (!queried) return findings;
  for (const QueryExpectation& expectation : expectations) {
    attempt_query(findings, expectation.line, [&] {
      QueryVerdict verdict = check_holds(expectation, *queried, {limits, was_interrupted});
      for (const size_t read : verdict.outputs_read) ++outputs[read].inspection.coverage["expect"];
      append(findings, std::move(verdict.findings));
    });
  }
  return findings;
}

struct StoredRow {
  std::string text;
  std::uint32_t line = 0;
};

std::vector<StoredRow> read_query_golden(const std::filesystem::path& path, const Limits& limits) {
  std::vector<StoredRow> rows;
  try {
    const std::string text = read_all(open_source(path, "", limits));
    const auto header = find_golden_header(text);
    if (!header)
      throw Stop(Rule::golden_unreadable, {"", 1},
                 "This golden has lost its first line. Restore it, or regenerate it.");
    known_version(header->version);
    std::uint32_t number = 0;
    for (const std::string_view line : split(text, '\n')) {
      refuse_conflict_marker(line, ++number);
      if (number > header->line && !trim(line).empty()) rows.push_back({std::string(trim(line)), number});
    }
  } catch (const Stop& stop) {
    throw Stop(stop.finding().rule, stop.finding().place, stop.what(), shown_path(path));
  }
  return rows;
}

// The first line of each side names the columns.
Findings compare_query_rows(const GoldenQuery& query, const std::vector<StoredRow>& stored,
                            const std::vector<std::string>& lines) {
  Findings findings;
  if (std::ranges::equal(stored, lines, {}, &StoredRow::text)) return findings;
  std::multiset<std::string_view> unmatched(lines.begin(), lines.end());
  Instances missing;
  for (const StoredRow& row : stored) {
    if (const auto match = unmatched.find(row.text); match != unmatched.end()) {
      unmatched.erase(match);
    } else {
      missing.add([&] { return Example{{"", row.line}, abridge(row.text, 200)}; });
    }
  }
  Instances extra;
  for (const std::string_view line : unmatched) extra.add([&] { return Example{{}, abridge(line, 200)}; });
  const std::string result = "The result of the query " + in_quotes(query.name);
  missing.report(findings, Rule::diff_missing, Severity::error,
                 fmt::format("{} lacks {} of its golden.", result, counted(missing.count(), "row")));
  extra.report(findings, Rule::diff_extra, Severity::error,
               fmt::format("{} has {} that its golden does not.", result, counted(extra.count(), "row")));
  if (!findings.empty()) return findings;
  const auto moved = std::ranges::mismatch(stored, lines, {}, &StoredRow::text);
  return {error(Rule::diff_moved, {"", moved.in1->line},
                fmt::format("{} has its rows in another order.\nExpected here: {}\nFound: {}", result,
                            abridge(moved.in1->text, 200), abridge(*moved.in2, 200)))};
}

Findings compare_with_query_golden(const Suite& suite, const GoldenQuery& query, const std::filesystem::path& path,
                                   const std::vector<std::string>& lines) {
  if (!std::filesystem::exists(path)) {
    return {error(Rule::diff_no_golden, {}, fmt::format("There is no golden {} yet.", shown_path(path)))};
  }
  Findings differences = compare_query_rows(query, read_query_golden(path, suite.limits), lines);
  for (Finding& difference : differences) {
    difference.file = difference.stated_in = shown_path(path);
    difference.stated_line = difference.place.line;
  }
  return differences;
}

// As for an output, a damaged golden is replaced, and one of a later release is not.
bool is_query_golden_stale(const Suite& suite, const GoldenQuery& query, const std::filesystem::path& path,
                           const std::vector<std::string>& lines) {
  try {
    return !compare_with_query_golden(suite, query, path, lines).empty();
  } catch (const Stop& stop) {
    if (stop.finding().rule != Rule::golden_unreadable) throw;
    const auto header = find_golden_header(read_all(open_source(path, "", suite.limits)));
    if (header && header->version > static_cast<unsigned>(kCurrentVersion)) throw;
    return true;
  }
}

std::optional<Golden> renewed_query_golden(const Suite& suite, const Case& test, const GoldenQuery& query,
                                           const std::vector<std::string>& lines) {
  const auto is_stale = [&](const std::string& name) {
    return is_query_golden_stale(suite, query, suite.goldens() / test.name / name, lines);
  };
  if (!suite.variant.empty() && !is_stale(golden_name(query)))
    return removal_of_own_golden(suite, test.name, golden_name(query));
  const std::string name = variant_folder(suite) + golden_name(query);
  if (!is_stale(name)) return std::nullopt;
  return Golden{name, write_golden_header(HeaderKind::text) + join(lines, "\n") + "\n"};
}

void rewrite_paths_in(Answer& answer, const std::vector<Rewrite>& rewrites) {
  for (AnswerRow& row : answer.rows) {
    for (Value& value : row) {
      if (value.kind != Kind::string) continue;
      std::string text = value.text.str();
      for (const Rewrite& rewrite : rewrites) rewrite.pattern.replace(text, rewrite.replacement);
      value.text = text;
    }
  }
}

}  // namespace

Findings check_queries(const Case& test, const std::vector<Output>& outputs, std::vector<Inspected>& inspected,
                       const Limits& limits) {
  for (size_t i = 0; i < outputs.size(); ++i) {
    append(inspected[i].findings, check_all_hold(outputs[i].query_expectations, {&inspected[i], 1}, limits));
  }
  Findings findings = check_all_hold(test.query_expectations, inspected, limits);
  // The case's queries are about every output, so any may pin them.
  const auto pinning = std::ranges::find_if(outputs, [](const Output& output) {
    return std::ranges::any_of(output.must_flag, [](const Pin& pin) { return pin.rules.contains(Rule::expect_holds); });
  });
  for (Finding& finding : findings) finding.other_file = (pinning != outputs.end() ? *pinning : outputs[0]).name;
  return findings;
}

void check_query_goldens(const Suite& suite, const Case& test, const Scenario& scenario, Purpose purpose,
                         std::vector<Inspected>& inspected, Judgement& judgement) {
  if (test.golden_queries.empty()) return;
  const std::optional<Queried> queried = open_for_queries(inspected);
  if (!queried) return;
  for (const GoldenQuery& query : test.golden_queries) {
    attempt_query(judgement.findings, query.line, [&] {
      Answer answer = answer_to(query.sql, *queried, {suite.limits, was_interrupted});
      for (const size_t read : answer.outputs_read) ++inspected[read].inspection.coverage["query"];
      if (answer.rows.empty())
        throw Stop(Rule::expect_holds, {},
                   fmt::format("The query {} should have rows, but has none.", in_quotes(query.name)));
      rewrite_paths_in(answer, scenario.path_rewrites());
      const std::vector<std::string> lines = answer_as_lines(answer, query.sql);
      if (purpose != Purpose::update) {
        append(judgement.findings,
               compare_with_query_golden(suite, query, golden_in_use(suite, test.name, golden_name(query)), lines));
      } else if (auto golden = renewed_query_golden(suite, test, query, lines)) {
        judgement.stale.push_back(std::move(*golden));
      }
    });
  }
}

}  // namespace tracegold
