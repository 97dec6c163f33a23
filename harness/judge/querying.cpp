#include "judge/querying.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text/quoting.hpp"
#include "case/case_queries.hpp"
#include "checks/sql/answer_text.hpp"
#include "checks/sql/holds.hpp"
#include "run/process/supervision.hpp"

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

Findings check_all_hold(const std::vector<Expectation>& expectations, std::span<Inspected> outputs,
                        const Limits& limits) {
  Findings findings;
  std::optional<Queried> queried;
  for (const Expectation& expectation : expectations) {
    const auto* query = std::get_if<QueryExpectation>(&expectation);
    if (query == nullptr) continue;
    if (!queried) queried = open_for_queries(outputs);
    if (!queried) break;
    attempt_query(findings, query->line, [&] {
      QueryVerdict verdict = check_holds(*query, *queried, {limits, was_interrupted});
      for (const size_t read : verdict.outputs_read) ++outputs[read].inspection.coverage["expect"];
      append(findings, std::move(verdict.findings));
    });
  }
  return findings;
}

QueryResult result_of(const GoldenQuery& query, Answer answer, const std::vector<Rewrite>& rewrites) {
  if (answer.rows.empty())
    throw Stop(Rule::expect_holds, {},
               fmt::format("The query {} should have rows, but has none.", in_quotes(query.name)));
  for (AnswerRow& row : answer.rows) {
    for (Value& value : row) {
      if (value.kind == Kind::string) value.text = rewritten(rewrites, value.text);
    }
  }
  QueryResult result{query.name};
  for (std::string& line : answer_as_lines(answer, query.sql)) result.rows.push_back({std::move(line)});
  return result;
}

}  // namespace

Findings check_queries(const Case& test, const std::vector<Output>& outputs, std::vector<Inspected>& inspected,
                       const Limits& limits) {
  for (size_t i = 0; i < outputs.size(); ++i) {
    append(inspected[i].findings, check_all_hold(outputs[i].expectations, {&inspected[i], 1}, limits));
  }
  Findings findings = check_all_hold(test.expectations, inspected, limits);
  // The case's queries are about every output, so any may pin them.
  const auto pinning = std::ranges::find_if(outputs, [](const Output& output) {
    return std::ranges::any_of(output.must_flag, [](const Pin& pin) { return pin.rules.contains(Rule::expect_holds); });
  });
  for (Finding& finding : findings) finding.other_file = (pinning != outputs.end() ? *pinning : outputs[0]).name;
  return findings;
}

std::vector<Candidate> candidates_of_queries(const Case& test, std::vector<Inspected>& inspected,
                                             const std::vector<Rewrite>& rewrites, const Limits& limits,
                                             Findings& findings) {
  std::vector<Candidate> candidates;
  const std::optional<Queried> queried = test.golden_queries.empty() ? std::nullopt : open_for_queries(inspected);
  if (!queried) return candidates;
  for (const GoldenQuery& query : test.golden_queries) {
    attempt_query(findings, query.line, [&] {
      Answer answer = answer_to(query.sql, *queried, {limits, was_interrupted});
      for (const size_t read : answer.outputs_read) ++inspected[read].inspection.coverage["query"];
      candidates.push_back({golden_name(query),
                            {.line = query.line, .leeway = {.rewrites = rewrites}},
                            {.result = result_of(query, std::move(answer), rewrites), .limits = limits}});
    });
  }
  return candidates;
}

}  // namespace tracegold
