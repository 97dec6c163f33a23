#include "golden/comparison.hpp"

#include <fmt/format.h>

#include "golden/difference_context.hpp"
#include "input/io/pieces.hpp"

namespace tracegold {

Findings differences_from(const StoredGolden& golden, const Source& text, const Candidate& candidate) {
  const std::optional<Form> held = as_held_by(golden, candidate.source, candidate.settings);
  const Form& form = held ? *held : candidate.form;
  Findings findings = compare_with_stored(golden, form, candidate.settings.leeway);
  if (candidate.settings.leeway.listing != Listing::first)
    add_contexts_to_differences(findings, golden.form, form, candidate.settings.leeway);
  const bool differs = !findings.empty();
  for (Finding misfit : form.misfits) {
    // A mask that had something to match when the golden was written is not wrong: the output has changed under it.
    if (differs && misfit.rule == Rule::case_selector &&
        (misfit.key.empty() || count_occurrences(text, misfit.key) > 0)) {
      misfit.severity = Severity::warning;
      misfit.message +=
          "\nThe output has changed. If that is meant, mend or remove this before you regenerate the golden.";
    }
    findings.push_back(std::move(misfit));
  }
  return findings;
}

Comparison compare_with_golden(const Candidate& candidate, const std::filesystem::path& path) {
  using State = Comparison::State;
  const std::string shown = shown_path(path);
  Comparison comparison{path, candidate.form.misfits};
  Findings& findings = comparison.findings;
  if (std::error_code absent; !std::filesystem::exists(path, absent) && !absent) {
    findings.push_back(error(Rule::diff_no_golden, {}, fmt::format("There is no golden {} yet.", shown)));
    return comparison;
  }
  Findings stops;
  const bool compared = attempt(stops, "", [&] {
    const Source text = open_stored_file(path, candidate.form.limits);
    const StoredGolden golden = open_golden(text, candidate.form, candidate.settings);
    if (golden.translation != nullptr) comparison.state = State::outdated;
    findings = differences_from(golden, text, candidate);
  });
  for (Finding& finding : findings) {
    if (!is_difference(finding)) continue;
    finding.stated_in = shown;
    if (candidate.form.result) finding.file = shown;
  }
  if (compared) return comparison;

  findings = std::move(stops);
  Finding& stop = findings.front();
  comparison.state = State::refused;
  if (stop.rule == Rule::input_unreadable) stop.file = shown;
  if (is_refusal(stop) && stop.rule != Rule::golden_unreadable && stop.rule != Rule::input_unsupported)
    return comparison;
  stop = {Rule::golden_unreadable, Severity::error, stop.place, "The golden cannot be read. " + stop.message, shown};
  if (!stamp_at(path, candidate.form.limits).value_or(Stamp{}).is_of_later_release) comparison.state = State::damaged;
  return comparison;
}

Findings prove_golden(const Source& text, const Form& form, const Output& settings) {
  Findings findings;
  attempt(findings, "",
          [&] { findings = compare_forms(open_golden(text, form, settings).form, form, settings.leeway); });
  std::erase_if(findings, [](const Finding& finding) { return finding.severity == Severity::warning; });
  return findings;
}

}  // namespace tracegold
