#include "golden/plan.hpp"

#include <fmt/format.h>
#include <algorithm>

#include "base/text/quoting.hpp"
#include "golden/store/golden_draft.hpp"
#include "golden/store/variant_goldens.hpp"
#include "input/io/pieces.hpp"

namespace tracegold {
namespace {

namespace fs = std::filesystem;
using State = Comparison::State;

// Too few samples cannot show that a golden still holds.
bool calls_for_new_golden(const Finding& finding) {
  return is_difference(finding) || (finding.rule == Rule::case_samples && finding.severity == Severity::error);
}

// Only a mask can hide a value that the stored golden still has in the clear.
bool may_hide_values(const Form& form, const Leeway& leeway) {
  return form.shape || leeway.tick || !leeway.masks.empty() || !leeway.text_masks.empty();
}

// A scratch folder's name ends in a dash and random letters.
std::string expression_for_scratch(const std::string& name) {
  const size_t stem = name.rfind('-') + 1;
  return fmt::format(R"({}\w{{{}}})", literal_expression(name.substr(0, stem)), name.size() - stem);
}

// Empty where it would not.
std::string why_next_run_rejects(const Source& text, const Candidate& candidate, const std::string& scratch) {
  if (count_occurrences(text, scratch) > 0) {
    return fmt::format(
        "It holds the name of the scratch folder, which is new in each run.\n"
        "To take that out, give the output \"mask_text\": [{}] in its case.",
        json_string(expression_for_scratch(scratch)));
  }
  const Findings rejection = prove_golden(text, candidate.form, candidate.settings);
  return rejection.empty() ? ""
                           : fmt::format("Look at the masks.\n{} {}", rejection[0].place.path, rejection[0].message);
}

constexpr std::string_view kNoSuchFile = "(this variant writes no such file)";

}  // namespace

Plan plan_golden(const Suite& suite, const std::string& case_name, const Candidate& candidate, Comparison compared,
                 const Origin& origin) {
  const Form& form = candidate.form;
  const std::string name = variant_folder(suite) + candidate.golden;
  const fs::path usual = suite.goldens() / case_name / candidate.golden;
  const fs::path path = suite.goldens() / case_name / name;
  Plan plan{.findings = form.misfits};
  if (path != usual) {
    const Comparison with_usual = compared.path == usual ? compared : compare_with_golden(candidate, usual);
    if (with_usual.state >= State::damaged) return {.findings = with_usual.findings};
    if (std::ranges::none_of(with_usual.findings, calls_for_new_golden)) {
      if (fs::exists(path)) plan.goldens.push_back({.name = name, .removed = true, .file = usual});
      return plan;
    }
    if (compared.path == usual) compared = compare_with_golden(candidate, path);
  }
  if (compared.state == State::refused) return {.findings = compared.findings};

  // Too few samples make no golden. A file that is checked in, or that an earlier format's golden holds, is not
  // sampled anew.
  const bool is_fixed = origin.is_recorded || (!origin.scratch_name.empty() && compared.state == State::outdated &&
                                               compared.findings.empty());
  if (form.shares && has_shares(*form.shape) && !is_fixed && plan.findings.empty()) {
    if (const auto lack = lack_of_samples(*form.shape, *form.shares)) plan.findings.push_back(*lack);
  }
  const bool differs = compared.state != State::current || std::ranges::any_of(compared.findings, calls_for_new_golden);
  if (!plan.findings.empty() || (!differs && !may_hide_values(form, candidate.settings.leeway))) return plan;

  Golden golden = draft_golden(suite, name, form, suite.carried.contains(case_name) ? Owner::a_test : Owner::a_case);
  const Source text = text_of_golden(golden, suite.limits);
  if (!differs && count_occurrences(open_stored_file(path, suite.limits), kMasked) == count_occurrences(text, kMasked))
    return plan;
  if (const std::string why = why_next_run_rejects(text, candidate, origin.scratch_name); !why.empty())
    throw Stop(Rule::golden_unwritable, {}, "This golden was not written, because the next run would reject it. " + why,
               shown_path(path));
  plan.goldens.push_back(std::move(golden));
  return plan;
}

std::vector<std::string> goldens_of_lost_files(const Suite& suite, const Case& test,
                                               const std::set<std::string>& claimed) {
  const bool is_test = suite.carried.contains(test.name);
  const fs::path folder = suite.goldens() / test.name;
  std::set<std::string> names;
  for (const fs::path& searched : {folder / variant_folder(suite), is_test ? folder : fs::path()}) {
    std::error_code absent;
    for (const fs::directory_entry& entry : fs::directory_iterator(searched, absent))
      names.insert(entry.path().filename());
  }
  std::vector<std::string> lost;
  for (const std::string& name : names) {
    const auto could_own = [&](const Output& output) { return is_golden_of_a_file(name, output); };
    if (claimed.contains(name) || name.starts_with('.') || (!is_test && std::ranges::none_of(test.outputs, could_own)))
      continue;
    const fs::path path = golden_in_use(suite, test.name, name);
    if (stamp_at(path, suite.limits) && count_occurrences(open_stored_file(path, suite.limits), kNoSuchFile) == 0)
      lost.push_back(name);
  }
  return lost;
}

Golden plan_removal(const Suite& suite, const std::string& case_name, const std::string& golden) {
  const std::string name = variant_folder(suite) + golden;
  if (name == golden || !suite.carried.contains(case_name) || !fs::exists(suite.goldens() / case_name / golden))
    return {.name = name, .removed = true};
  return {name, write_form({.result = QueryResult{.rows = {{std::string(kNoSuchFile)}}}}, Owner::a_test)};
}

}  // namespace tracegold
