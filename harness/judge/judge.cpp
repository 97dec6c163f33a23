#include "judge/judge.hpp"

#include <fmt/format.h>
#include <algorithm>

#include "base/findings/interruption.hpp"
#include "case/case_queries.hpp"
#include "golden/store/variant_goldens.hpp"
#include "judge/checking.hpp"
#include "judge/many_files.hpp"
#include "judge/querying.hpp"
#include "judge/substance.hpp"

namespace tracegold {
namespace {

Finding lost_file(const Suite& suite, const std::string& test, const std::string& golden) {
  Finding finding = error(Rule::diff_missing, {}, "The test no longer writes the file that this golden is of.");
  finding.file = finding.stated_in = shown_path(golden_in_use(suite, test, golden));
  return finding;
}

}  // namespace

Candidate candidate_of(const Output& output, Inspected& inspected, const Findings& findings, const Limits& limits) {
  Form form = form_of(inspected.profile.value(), output, limits, std::exchange(inspected.exact, std::nullopt));
  if (form.shape) add_remarks(form.remarks, findings, output.name);
  return {golden_name(output), output, std::move(form), inspected.source};
}

void pool_runs(Judgement& judgement, const Judgement& more) {
  for (const Finding& finding : more.of_checks) {
    const bool is_known = std::ranges::count(judgement.of_checks, finding.rule, &Finding::rule) > 0;
    if (finding.severity != Severity::error || is_known) continue;
    judgement.of_checks.push_back(finding);
    judgement.of_checks.back().message += "\nA later run showed this, whose outputs were not kept.";
  }
  for (size_t i = 0; i < judgement.candidates.size(); ++i) {
    Candidate& candidate = judgement.candidates[i];
    const auto other = std::ranges::find(more.candidates, candidate.golden, &Candidate::golden);
    if (!candidate.form.shares || other == more.candidates.end() || !other->form.shares) continue;
    pool_shares(candidate.form, other->form);
    judgement.comparisons[i] = compare_with_golden(candidate, judgement.comparisons[i].path);
  }
}

Judgement judge(const Suite& suite, const Case& test, const RunOutputs& run) {
  std::vector<Output> outputs = each_file(test.outputs, run);
  for (Output& output : outputs) output.is_only_judged = test.same.empty();
  std::vector<Inspected> inspected = inspect_each(outputs, run);
  Judgement judgement{check_outputs(test, outputs, inspected, run, suite.limits)};
  Findings& findings = judgement.of_checks;
  std::vector<Candidate>& candidates = judgement.candidates;
  candidates = candidates_of_queries(test, inspected, run.rewrites, suite.limits, findings);

  std::set<std::string> claimed;
  for (const GoldenQuery& query : test.golden_queries) claimed.insert(golden_name(query));
  for (size_t i = 0; i < outputs.size(); ++i) {
    const Output& output = outputs[i];
    claimed.insert(golden_name(output));
    Findings own;
    const bool has_form = inspected[i].profile && output.golden != GoldenKind::none && attempt(own, "", [&] {
                            candidates.push_back(candidate_of(output, inspected[i], findings, suite.limits));
                          });
    const auto is_error_in_it = [&](const Finding& finding) {
      return finding.severity == Severity::error && finding.file == output.name;
    };
    if (own.empty() && std::ranges::none_of(findings, is_error_in_it))
      own = refuse_if_unchecked(output, inspected[i], has_form ? &candidates.back().form : nullptr);
    append(findings, said_of(output, std::move(own)));
    judgement.inspections.push_back(std::move(inspected[i].inspection));
    inspected[i] = {};  // a large trace's events make room for its golden's
  }

  for (Candidate& candidate : candidates) {
    candidate.settings.leeway.listing = suite.all_differences ? Listing::all : Listing::grouped;
    judgement.comparisons.push_back(compare_with_golden(candidate, golden_in_use(suite, test.name, candidate.golden)));
  }
  judgement.lost = goldens_of_lost_files(suite, test, claimed);
  for (const std::string& golden : judgement.lost) {
    // A case counts the files of its globs. A test has only its goldens to say which it wrote.
    if (suite.carried.contains(test.name)) judgement.of_lost.push_back(lost_file(suite, test.name, golden));
  }
  stop_if_interrupted();  // what was found since then may only be its effect
  return judgement;
}

Findings preferring_verdicts(Findings findings) {
  std::set<std::string> wrong;
  for (const Finding& finding : findings) {
    if (finding.severity == Severity::error && !is_refusal(finding) && finding.rule != Rule::diff_no_golden)
      wrong.insert(finding.file);
  }
  for (Finding& finding : findings) {
    if (finding.rule == Rule::case_samples && wrong.contains(finding.file)) finding.severity = Severity::warning;
  }
  return findings;
}

Findings findings_of(const Judgement& judgement) {
  Findings findings = judgement.of_checks;
  for (size_t i = 0; i < judgement.candidates.size(); ++i)
    append(findings, said_of(judgement.candidates[i].settings, judgement.comparisons[i].findings));
  append(findings, judgement.of_lost);
  return preferring_verdicts(std::move(findings));
}

size_t count_outdated(const Suite& suite, const Judgement& judgement) {
  return static_cast<size_t>(std::ranges::count_if(judgement.comparisons, [&](const Comparison& comparison) {
    // An update of a variant would not rewrite a default golden.
    return comparison.state == Comparison::State::outdated &&
           (suite.variant.empty() || is_variant_folder(comparison.path.parent_path()));
  }));
}

Plan plan_update(const Suite& suite, const Case& test, const RunOutputs& run, const Judgement& judgement) {
  Plan plan{.findings = judgement.of_checks};
  for (size_t i = 0; i < judgement.candidates.size(); ++i) {
    const Candidate& candidate = judgement.candidates[i];
    Plan part;
    attempt(part.findings, "", [&] {
      part = plan_golden(suite, test.name, candidate, judgement.comparisons[i],
                         {run.scratch_name, test.commands.empty() && run.scratch_name.empty()});
    });
    std::ranges::move(part.goldens, std::back_inserter(plan.goldens));
    append(plan.findings, said_of(candidate.settings, std::move(part.findings)));
  }
  for (const std::string& golden : judgement.lost) plan.goldens.push_back(plan_removal(suite, test.name, golden));
  plan.findings = preferring_verdicts(std::move(plan.findings));
  if (has_error(plan.findings)) plan.goldens.clear();
  stop_if_interrupted();
  return plan;
}

bool has_fault_beyond_goldens(Findings findings) {
  std::erase_if(findings, is_difference);
  return has_error(findings);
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
