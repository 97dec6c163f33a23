#include "judge/files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <future>

#include "input/formats/format.hpp"
#include "judge/inspection.hpp"
#include "judge/substance.hpp"
#include "model/golden_header.hpp"

namespace tracegold {
namespace {

// Nothing where it cannot be read; `findings` then say why.
std::optional<Form> read_side(const Source& source, const Output& settings, GoldenVersion version, bool raw,
                              Findings& findings) {
  std::optional<Form> form;
  if (attempt(findings, source.name, [&] { form = (raw ? read_raw_form : read_form)(source, settings, version); }))
    append(findings, form->faults, source.name);
  return form;
}

// Where one of the files is a golden, the other is read as that golden's output was.
GoldenVersion version_between(const Source& first, const Source& second) {
  auto version = version_of_golden(first, is_binary(second) && !is_binary(first));
  if (!version) version = version_of_golden(second, is_binary(first) && !is_binary(second));
  return version ? known_version(*version) : kCurrentVersion;
}

Findings compare_files(const Source& expected, const Source& actual, const Output& settings, RawSides raw) {
  const GoldenVersion version = version_between(expected, actual);
  Findings findings;
  Findings of_actual;
  auto reading =
      std::async(std::launch::async, [&] { return read_side(expected, settings, version, raw.expected, findings); });
  const std::optional<Form> second = read_side(actual, settings, version, raw.actual, of_actual);
  const std::optional<Form> first = reading.get();
  append(findings, std::move(of_actual));
  if (!first || !second) return findings;

  append(findings, is_shape_golden(actual) ? first->misfits : second->misfits, actual.name);
  Findings differences = compare_forms(*first, *second, settings.leeway);
  for (Finding& difference : differences) {
    difference.stated_in = expected.name;
    if (first->shape && !is_shape_golden(expected)) difference.stated_line = 0;
  }
  append(findings, std::move(differences), actual.name);
  return findings;
}

}  // namespace

std::vector<Result> check_files(const std::vector<std::string>& files, const Output& settings, bool same_run,
                                const Limits& limits, bool with_sensitivity) {
  Output rules_alone = settings;
  rules_alone.golden = GoldenKind::none;
  std::vector<Inspected> inspected;
  std::vector<std::optional<Finding>> lacks;
  for (const std::string& file : files) {
    inspected.push_back(inspect(
        file, [&] { return open_source(file, file, limits); }, rules_alone));
    const std::optional<Profile>& profile = inspected.back().profile;
    lacks.push_back(profile ? lack_of_substance(*profile, inspected.back().inspection.coverage) : std::nullopt);
    if (profile && !with_sensitivity) inspected.back().inspection.assumptions = profile->roles.assumptions;
    inspected.back().source.reset();
    if (!same_run) inspected.back().profile.reset();
  }
  Findings between =
      same_run ? inspect_together(inspected, std::vector(files.size(), settings.thresholds), true) : Findings{};
  drop_switched_off(between, settings);

  std::vector<Result> results;
  for (Inspected& output : inspected) {
    Result result{output.inspection.file, std::move(output.findings)};
    const auto own = std::stable_partition(between.begin(), between.end(),
                                           [&](const Finding& finding) { return finding.file != result.name; });
    result.findings.insert(result.findings.end(), own, between.end());
    between.erase(own, between.end());
    const bool was_read = !output.inspection.dialect.empty();
    const auto says_unchecked = [&] {
      return std::ranges::count(result.findings, Rule::check_nothing, &Finding::rule) > 0;
    };
    const std::optional<Finding>& lack = lacks[results.size()];
    if (lack && !output.inspection.coverage.contains("agree") && !has_error(result.findings) && !says_unchecked() &&
        !settings.off.contains(lack->rule))
      append(result.findings, {*lack}, result.name);
    result.unchecked = says_unchecked();
    if (was_read) result.inspections.push_back(std::move(output.inspection));
    results.push_back(std::move(result));
  }
  return results;
}

Result diff_files(const std::string& expected, const std::string& actual, const Output& settings, const Limits& limits,
                  RawSides raw) {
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
    attempt(result.findings, actual, [&] { result.findings = compare_files(sources[0], sources[1], settings, raw); });
  return result;
}

std::string show_file(const std::string& file, const Output& settings, const Limits& limits) {
  const Form form = read_form(open_source(file, file, limits), settings);
  // A row that does not fit is not in the form, which must not pass for the whole file.
  const auto lossy = std::ranges::find_if(form.faults, [](const Finding& fault) {
    return fault.rule == Rule::table_syntax && fault.severity == Severity::error;
  });
  if (lossy != form.faults.end()) throw Stop(*lossy);
  if (!form.misfits.empty()) throw Stop(form.misfits.front());
  return write_form(form);
}

}  // namespace tracegold
