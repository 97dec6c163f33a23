#include "judge/judge.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>

#include "base/findings/interruption.hpp"
#include "judge/golden_check.hpp"
#include "judge/many_files.hpp"
#include "judge/output_opener.hpp"
#include "judge/querying.hpp"

namespace tracegold {
namespace {

// Turns the findings that the output asks for into warnings.
void pin(const Output& output, Findings& own, Findings& between_outputs) {
  for (const Pin& wanted : output.must_flag) {
    bool fired = false;
    for (Findings* findings : {&own, &between_outputs}) {
      for (Finding& finding : *findings) {
        if (!wanted.rules.contains(finding.rule) || (findings != &own && !concerns(finding, output))) continue;
        finding.severity = Severity::warning;
        fired = finding.pinned = true;
      }
    }
    if (!fired) own.push_back(unmet_pin(wanted));
  }
}

// The text of many stacks is not kept while they are checked.
ExactForm exact_form_of(const Inspected& inspected, const Output& settings) {
  const Document& document = *inspected.profile->document;
  const bool was_streamed = document.calls && !document.tree && document.text.lines.empty();
  return was_streamed && inspected.source ? read_exact_form(*inspected.source, settings)
                                          : exact_form(*inspected.profile, settings.leeway);
}

Findings check_same(const Inspected& first, const Inspected& second, const Output& settings) {
  Findings findings;
  if (!first.profile || !second.profile) return findings;
  attempt(findings, second.inspection.file, [&] {
    Findings differences =
        compare_exact_forms(exact_form_of(first, settings), exact_form_of(second, settings), settings.leeway);
    if (differences.empty()) return;
    Instances changes;
    for (const Finding& difference : differences) {
      changes.add([&] {
        return Example{difference.place, fmt::format("{}: {}", difference.place.path, difference.message)};
      });
    }
    changes.report(findings, Rule::number_roundtrip, Severity::error,
                   fmt::format("This must equal {}, but something changed when it was written and loaded again.",
                               first.inspection.file),
                   "Look for a writer that rounds: a value that is rounded twice can print differently.");
    findings.back().file = second.inspection.file;
    findings.back().other_file = first.inspection.file;
    findings.back().expected = differences[0].expected;
    findings.back().actual = differences[0].actual;
    findings.back().picture = std::move(differences[0].picture);
  });
  return findings;
}

Findings check_between(const Case& test, const std::vector<Output>& outputs, std::vector<Inspected>& inspected,
                       const Limits& limits) {
  Findings between = inspect_like_with_like(outputs, inspected);
  for (const Case::Same& same : test.same) {
    // Where two outputs have to be equal, that they do not agree says nothing new.
    std::erase_if(between, [&](const Finding& finding) {
      return category_of(finding.rule) == Category::disagreement && concerns(finding, outputs[same.first]) &&
             concerns(finding, outputs[same.second]);
    });
    append(between, check_same(inspected[same.first], inspected[same.second], outputs[same.first]));
    for (const size_t index : {same.first, same.second})
      ++inspected[index].inspection.coverage[id_of(Rule::number_roundtrip)];
  }
  for (const Output& output : outputs)
    std::erase_if(between, [&](const Finding& finding) {
      return output.off.contains(finding.rule) && concerns(finding, output);
    });
  append(between, check_queries(test, outputs, inspected, limits));
  for (size_t i = 0; i < outputs.size(); ++i) pin(outputs[i], inspected[i].findings, between);
  share_pins(outputs, inspected);
  return between;
}

// What the case states of an output must have been put to the test.
void refuse_if_unchecked(const Output& output, Inspected& inspected) {
  Findings& findings = inspected.findings;
  if (has_error(findings)) return;
  if (!inspected.profile && (!output.expectations.empty() || !output.frame_expectations.empty() ||
                             !output.expected_lines.empty() || !output.round_trips.empty() || output.queried)) {
    findings.push_back(error_stated_at(output.expectations.empty() ? output.line : output.expectations[0].line,
                                       Rule::case_nothing,
                                       "This output could not be read, so what the case expects of it was not checked. "
                                       "Remove that while the fault is pinned."));
  } else if (output.golden == GoldenKind::none && inspected.inspection.coverage.empty() && output.must_flag.empty()) {
    findings.push_back(
        error(Rule::case_nothing, {},
              "Only the syntax of this output would be checked. Give it a golden, expectations or roles."));
  }
}

// An output that is plainly wrong fails its case, even if something else about it could not be decided.
void prefer_verdicts(Findings& findings) {
  const auto is_verdict = [](const Finding& finding) {
    return finding.severity == Severity::error && !is_refusal(finding);
  };
  if (std::ranges::none_of(findings, [&](const Finding& finding) {
        return is_verdict(finding) && finding.rule != Rule::diff_no_golden;
      }))
    return;
  for (Finding& finding : findings) {
    if (finding.rule == Rule::case_samples) finding.severity = Severity::warning;
  }
}

// Empty where `update` would write nothing.
std::vector<Golden> draft_after_check(const Suite& suite, const Case& test, const Scenario& scenario,
                                      std::vector<Inspected>& inspected, std::deque<GoldenCheck>& checks) {
  Judgement update;
  check_query_goldens(suite, test, scenario, Purpose::update, inspected, update);
  for (GoldenCheck& check : checks) {
    attempt(update.findings, "", [&] {
      if (auto golden = check.replacement(scenario.scratch_name())) update.stale.push_back(std::move(*golden));
      append(update.findings, std::move(check.findings));
    });
  }
  if (has_fault_beyond_goldens(update.findings)) return {};
  std::ranges::move(goldens_of_lost_files(suite, test), std::back_inserter(update.stale));
  return std::move(update.stale);
}

}  // namespace

Finding unmet_pin(const Pin& pin) {
  const std::string& rules = pin.statement.text();
  Finding finding = error_stated_at(
      pin.statement.line(), Rule::expect_must_flag,
      fmt::format("{} had to fire but did not. If the fault is mended, remove it from must_flag.", rules));
  finding.key = rules;
  return finding;
}

bool has_fault_beyond_goldens(Findings findings) {
  std::erase_if(findings, is_difference);
  return has_error(findings);
}

Judgement judge(const Suite& suite, const Case& test, const Scenario& scenario, Purpose purpose,
                const Planted* planted) {
  if (std::ranges::any_of(test.outputs, stands_for_many))
    return judge(suite, with_each_file(test, scenario), scenario, purpose, planted);
  std::vector<Output> outputs = test.outputs;
  std::vector<Inspected> inspected;
  OutputOpener opener(scenario);
  const std::vector<Rewrite> rewrites = scenario.path_rewrites();
  for (Output& output : outputs) {
    output.leeway.rewrites = rewrites;
    // An update writes the current format, so it judges as the run after it will.
    if (purpose != Purpose::update) output.golden_version = stated_version(suite, test, output);
    inspected.push_back(
        planted != nullptr && planted->output == inspected.size()
            ? inspect_document(output.name, planted->document, planted->text, output, scenario.window(), test.seed)
            : inspect(
                  output.name, [&] { return opener.open(output.name); }, output, scenario.window(), test.seed));
  }
  stop_if_interrupted();
  Findings between = check_between(test, outputs, inspected, suite.limits);

  Judgement judgement;
  std::deque<GoldenCheck> checks;
  check_query_goldens(suite, test, scenario, purpose, inspected, judgement);
  for (size_t i = 0; i < outputs.size(); ++i) {
    refuse_if_unchecked(outputs[i], inspected[i]);
    Findings& findings = inspected[i].findings;
    if (inspected[i].profile && outputs[i].golden != GoldenKind::none) {
      attempt(findings, outputs[i].name, [&] {
        if (purpose != Purpose::check_and_draft) checks.clear();
        GoldenCheck& check = checks.emplace_back(suite, test, outputs[i], inspected[i]);
        // A large trace's events make room for its golden's, unless a query may ask for them again.
        if (outputs[i].golden == GoldenKind::exact && test.golden_queries.empty()) inspected[i].profile.reset();
        if (planted != nullptr && planted->output == i) check.remembered = planted->golden;
        if (purpose != Purpose::update) {
          check.compare();
        } else if (auto golden = check.replacement(scenario.scratch_name())) {
          judgement.stale.push_back(std::move(*golden));
        }
        judgement.outdated_goldens += check.outdated ? 1 : 0;
        append(findings, check.findings);
      });
    }
    prefer_verdicts(findings);
    for (Finding& finding : findings) {
      if (finding.stated_in.empty() && finding.stated_line == 0) finding.stated_line = outputs[i].line;
    }
    append(judgement.findings, std::move(findings), outputs[i].name);
    judgement.inspections.push_back(inspected[i].inspection);
  }
  append(judgement.findings, std::move(between));
  if (purpose == Purpose::check_and_draft && has_error(judgement.findings) &&
      !has_fault_beyond_goldens(judgement.findings))
    judgement.stale = draft_after_check(suite, test, scenario, inspected, checks);
  stop_if_interrupted();  // what was found since then may only be its effect
  if (purpose == Purpose::update)
    std::ranges::move(goldens_of_lost_files(suite, test), std::back_inserter(judgement.stale));
  return judgement;
}

void attribute_to_case(Findings& findings, const Suite& suite, const std::string& case_name) {
  const std::string case_file = shown_path(suite.folder_of(case_name) / kCaseFile);
  for (Finding& finding : findings) {
    if (finding.file.empty()) {
      finding.file = case_file;
      finding.place.line = finding.stated_line = std::max(finding.place.line, finding.stated_line);
    }
    if (finding.stated_in.empty()) finding.stated_in = case_file;
  }
}

}  // namespace tracegold
