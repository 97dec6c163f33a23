#include "judge/files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <future>

#include "golden/difference_context.hpp"
#include "golden/stored/door.hpp"
#include "input/formats/format.hpp"
#include "judge/inspection.hpp"
#include "judge/policy.hpp"
#include "judge/substance.hpp"
#include "model/context.hpp"
#include "model/golden_header.hpp"

namespace tracegold {
namespace {

// Nothing where it cannot be read; `findings` then say why.
std::optional<Form> read_side(const Source& source, const Output& settings, Findings& findings) {
  std::optional<Form> form;
  if (attempt(findings, source.name, [&] { form = read_form(source, settings); }))
    append(findings, form->faults, source.name);
  return form;
}

bool is_shape_golden(const Source& source) { return stamp_of(source).value_or(Stamp{}).is_shape; }

// A golden is opened in the form of the file that it is compared with. Where that is a golden too, its stamp says
// which.
Form likeness_of(const Source& golden, const Output& settings) {
  if (settings.golden == GoldenKind::shape) return {.shape = Shape{}};
  const bool is_text = find_golden_header(head_of(golden)).has_value();
  return {.exact = {.tree = is_text ? std::nullopt : std::optional(make_object())}};
}

Findings compare_files(const Source& expected, const Source& actual, Output settings, GoldenSides goldens) {
  goldens = {goldens.expected || stamp_of(expected), goldens.actual || stamp_of(actual)};
  if (is_shape_golden(expected) || is_shape_golden(actual)) settings.golden = GoldenKind::shape;
  Findings findings;
  std::optional<Form> first;
  std::optional<Form> second;
  {
    Findings of_actual;
    auto reading = std::async(
        std::launch::async, [&] { return goldens.expected ? std::nullopt : read_side(expected, settings, findings); });
    if (!goldens.actual) second = read_side(actual, settings, of_actual);
    first = reading.get();
    append(findings, std::move(of_actual));
  }
  if ((!first && !goldens.expected) || (!second && !goldens.actual)) return findings;
  append(findings, second ? second->misfits : first.value_or(Form{}).misfits, actual.name);

  const auto open = [&](const Source& golden, const std::optional<Form>& other) {
    std::optional<StoredGolden> stored;
    attempt(findings, golden.name,
            [&] { stored = open_golden(golden, other ? *other : likeness_of(golden, settings), settings); });
    return stored;
  };
  const std::optional<Form> unread;
  if (goldens.actual) {
    std::optional<StoredGolden> stored = open(actual, first);
    if (!stored) return findings;
    second = std::move(stored->form);
  }

  const std::optional<StoredGolden> stored =
      first ? StoredGolden{std::move(*first)} : open(expected, goldens.actual ? unread : second);
  if (!stored) return findings;
  const std::optional<Form> held = goldens.actual ? std::nullopt : as_held_by(*stored, actual, settings);
  Findings differences = compare_with_stored(*stored, held ? *held : *second, settings.leeway);
  add_contexts_to_differences(differences, stored->form, held ? *held : *second, settings.leeway);
  for (Finding& difference : differences) {
    difference.stated_in = expected.name;
    if (second->shape && !is_shape_golden(expected)) difference.stated_line = 0;
  }
  append(findings, std::move(differences), actual.name);
  return findings;
}

}  // namespace

std::vector<Result> check_files(const std::vector<std::string>& files, const Output& settings, bool same_run,
                                const Limits& limits, bool with_sensitivity) {
  Output rules_alone = settings;
  rules_alone.golden = GoldenKind::none;
  rules_alone.is_only_judged = true;
  std::vector<Inspected> inspected;
  std::vector<std::optional<Finding>> lacks;
  for (const std::string& file : files) {
    const auto open = [&] { return open_source(file, file, limits); };
    Inspected& output = inspected.emplace_back(inspect(file, open, rules_alone));
    rules_alone.name = file;
    switch_off(rules_alone, {&output, 1}, output.findings);
    if (output.profile) add_contexts(output.findings, *output.profile);
    lacks.push_back(output.profile ? lack_of_substance(*output.profile, output.inspection.coverage) : std::nullopt);
    if (output.profile && !with_sensitivity) output.inspection.assumptions = output.profile->roles.assumptions;
    output.source.reset();
    if (!same_run) output.profile.reset();
  }
  Findings between =
      same_run ? inspect_together(inspected, std::vector(files.size(), settings.thresholds), true) : Findings{};

  std::vector<Result> results;
  for (Inspected& output : inspected) {
    Result result{output.inspection.file, std::move(output.findings)};
    const auto own = std::stable_partition(between.begin(), between.end(),
                                           [&](const Finding& finding) { return finding.file != result.name; });
    result.findings.insert(result.findings.end(), own, between.end());
    between.erase(own, between.end());
    std::optional<Finding>& lack = lacks[results.size()];
    rules_alone.name = result.name;
    switch_off(rules_alone, {&output, 1}, result.findings);
    result.unchecked = lack && !output.inspection.coverage.contains("agree") && !has_error(result.findings) &&
                       !settings.off.contains(lack->rule);
    if (result.unchecked) append(result.findings, {*lack}, result.name);
    if (!output.inspection.dialect.empty()) result.inspections.push_back(std::move(output.inspection));
    results.push_back(std::move(result));
  }
  return results;
}

Result diff_files(const std::string& expected, const std::string& actual, const Output& settings, const Limits& limits,
                  GoldenSides goldens) {
  Result result{fmt::format("{} against {}", actual, expected)};
  std::vector<Source> sources;
  for (const std::string& file : {expected, actual}) {
    attempt(result.findings, file, [&] {
      const Source source = open_source(file, file, limits);
      (void)head_of(source);  // so that damage at its start is laid to this file
      sources.push_back(source);
    });
  }
  if (sources.size() == 2)
    attempt(result.findings, actual,
            [&] { result.findings = compare_files(sources[0], sources[1], settings, goldens); });
  return result;
}

std::string show_file(const std::string& file, const Output& settings, const Limits& limits) {
  const Source source = open_source(file, file, limits);
  Output as_stamped = settings;
  if (is_shape_golden(source)) as_stamped.golden = GoldenKind::shape;
  Form form = stamp_of(source) ? open_golden(source, likeness_of(source, as_stamped), as_stamped).form
                               : read_form(source, settings);
  form.limits = limits;
  // A row that does not fit is not in the form, which must not pass for the whole file.
  const auto lossy = std::ranges::find_if(form.faults, [](const Finding& fault) {
    return fault.rule == Rule::table_syntax && fault.severity == Severity::error;
  });
  if (lossy != form.faults.end()) throw Stop(*lossy);
  if (!form.misfits.empty()) throw Stop(form.misfits.front());
  return write_form(form);
}

}  // namespace tracegold
