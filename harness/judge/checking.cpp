#include "judge/checking.hpp"

#include <fmt/format.h>
#include <algorithm>

#include "base/findings/interruption.hpp"
#include "case/case_truth.hpp"
#include "checks/truth/truth.hpp"
#include "judge/many_files.hpp"
#include "judge/policy.hpp"
#include "judge/querying.hpp"
#include "model/context.hpp"
#include "model/place_index.hpp"

namespace tracegold {
namespace {

// The text of many stacks is not kept while they are checked.
ExactForm exact_form_of(const Inspected& inspected, const Output& settings) {
  const Document& document = *inspected.profile->document;
  const bool was_streamed = document.calls && !document.tree && document.text.lines.empty();
  return was_streamed && inspected.source ? read_exact_form(*inspected.source, settings).exact
                                          : exact_form(*inspected.profile, settings.leeway);
}

Findings check_against_truth(const TruthSettings& settings, std::vector<Inspected>& inspected, const RunOutputs& run) {
  Findings findings;
  attempt(findings, settings.file, [&] {
    std::vector<const Profile*> profiles;
    for (const Inspected& output : inspected) {
      if (output.profile)
        profiles.push_back(output.profile->as_stacks ? output.profile->as_stacks.get() : &*output.profile);
    }
    TruthVerdict verdict =
        check_truth(read_truth(run.open(settings.file)), settings, profiles, profiles.size() == inspected.size());
    findings = std::move(verdict.findings);
    for (Inspected& output : inspected) {
      const auto fit = verdict.fits.find(output.inspection.file);
      if (fit == verdict.fits.end()) continue;
      output.inspection.coverage["truth"] = fit->second.functions;
      output.inspection.assumptions.push_back("against the truth: " + fit->second.summary);
      output.inspection.truth = fit->second;
    }
  });
  return findings;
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

}  // namespace

std::vector<Inspected> inspect_each(const std::vector<Output>& outputs, const RunOutputs& run) {
  std::vector<Inspected> inspected;
  inspected.reserve(outputs.size());
  for (const Output& output : outputs) {
    const auto open = [&] { return run.open(output.name); };
    inspected.push_back(inspect(output.name, open, output, run.facts));
  }
  stop_if_interrupted();
  return inspected;
}

Findings check_outputs(const Case& test, const std::vector<Output>& outputs, std::vector<Inspected>& inspected,
                       const RunOutputs& run, const Limits& limits) {
  Findings between = inspect_like_with_like(outputs, inspected);
  const auto position = [&](const std::string& name) {
    return static_cast<size_t>(std::ranges::find(outputs, name, &Output::name) - outputs.begin());
  };
  for (const Case::Same& same : test.same) {
    const size_t first = position(same.first);
    const size_t second = position(same.second);
    // Where two outputs have to be equal, that they do not agree says nothing new.
    std::erase_if(between, [&](const Finding& finding) {
      return category_of(finding.rule) == Category::disagreement && concerns(finding, outputs[first]) &&
             concerns(finding, outputs[second]);
    });
    append(between, check_same(inspected[first], inspected[second], outputs[first]));
    for (const size_t index : {first, second}) ++inspected[index].inspection.coverage[id_of(Rule::number_roundtrip)];
  }
  append(between, check_queries(test, outputs, inspected, limits));
  if (test.truth) append(between, check_against_truth(*test.truth, inspected, run));

  Findings findings = run.findings;
  for (size_t i = 0; i < outputs.size(); ++i) append(findings, said_of(outputs[i], std::move(inspected[i].findings)));
  append(findings, std::move(between));
  for (const Inspected& output : inspected) {
    if (output.profile) name_instances(findings, *output.profile);
  }
  apply_policy(test, run, inspected, findings);
  for (const Inspected& output : inspected) {
    if (output.profile) add_contexts(findings, *output.profile);
  }
  return findings;
}

Findings said_of(const Output& output, Findings findings) {
  for (Finding& finding : findings) {
    if (finding.file.empty()) finding.file = output.name;
    if (finding.stated_in.empty() && finding.stated_line == 0) finding.stated_line = output.line;
  }
  return findings;
}

}  // namespace tracegold
