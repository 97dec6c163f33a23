#include "judge/querying.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text/quoting.hpp"
#include "checks/sql/answer_text.hpp"
#include "checks/sql/holds.hpp"
#include "golden/stored/query_golden.hpp"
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
        append(judgement.findings, check_query_golden(suite, test, query, lines));
      } else if (auto golden = renewed_query_golden(suite, test, query, lines)) {
        judgement.stale.push_back(std::move(*golden));
      }
    });
  }
}

}  // namespace tracegold
