#include "authoring/audit/audit.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "authoring/audit/planting.hpp"
#include "base/findings/interruption.hpp"
#include "base/text/strings.hpp"
#include "golden/shape/trace_scope.hpp"
#include "input/dialects/load.hpp"
#include "input/table/text.hpp"
#include "judge/checking.hpp"
#include "judge/many_files.hpp"
#include "judge/querying.hpp"
#include "run/run_case.hpp"

namespace tracegold {
namespace {

struct FaultRecord {
  std::string fault;
  std::set<std::string> caught_by;
  const Planting* missed = nullptr;
};

// Which rules a planted output makes fail.
using Trial = std::function<std::set<std::string>(const Planting&)>;

std::vector<FaultRecord> try_plantings(const std::vector<Planting>& plantings, const Trial& trial) {
  std::vector<FaultRecord> records;
  for (const Planting& planting : plantings) {
    auto record = std::ranges::find(records, planting.fault, &FaultRecord::fault);
    if (record == records.end()) record = records.insert(records.end(), {planting.fault});
    std::set<std::string> rules = trial(planting);
    if (rules.empty() && record->missed == nullptr) record->missed = &planting;
    record->caught_by.merge(rules);
  }
  return records;
}

std::vector<Planting> plantings_for(const Profile& profile, const Output& output) {
  const Document& document = *profile.document;
  // A golden of every field holds the file's own text or tree, which a fault in the call graph would not change.
  if (document.calls && output.golden != GoldenKind::exact)
    return plant_in_stacks(profile, output.stacks.measures.empty() ? "" : output.stacks.measures[0],
                           output.stacks.root);
  const bool has_editable_spans = document.trace && profile.trace && (document.records || profile.trace->ids);
  if (!has_editable_spans) return plant_in_tables(profile);
  return plant_in_trace(profile, events_out_of_scope(profile, output.leeway, output.stacks.root));
}

// Returns how many faults it planted.
size_t audit_output(const Output& output, const Source& source, bool plain, const Trial& trial, Result& result) {
  Findings unreadable;
  std::optional<Profile> profile;
  attempt(unreadable, "",
          [&] { profile = load_profile(source, output.declaration, {.plain = plain, .all_arguments = true}); });
  if (std::ranges::any_of(unreadable, is_refusal)) throw Stop(unreadable.front());
  std::vector<Planting> plantings = profile ? plantings_for(*profile, output) : std::vector<Planting>{};

  if (plantings.empty()) {
    const bool holds_all = profile && profile->document->calls && output.golden == GoldenKind::exact;
    result.notes.push_back(
        fmt::format("{}: no fault applies, since {}", output.name,
                    holds_all ? "its golden holds every field of its stacks" : "it has no readable span or row"));
  }
  std::erase_if(plantings, [&](const Planting& planting) {
    if (!planting.plant)
      result.notes.push_back(fmt::format("{}: {} does not apply: {}", output.name, planting.fault, planting.advice));
    return !planting.plant;
  });
  for (const FaultRecord& record : try_plantings(plantings, trial)) {
    if (record.missed == nullptr) {
      result.notes.push_back(fmt::format("{}: caught {} ({})", output.name, record.fault,
                                         join({record.caught_by.begin(), record.caught_by.end()}, ", ")));
      continue;
    }
    append(
        result.findings,
        {error_stated_at(
            output.line, Rule::audit_missed,
            fmt::format("The case would not notice {}: {}.\nTo catch it, in the case's entry for this output, add: {}",
                        record.fault, record.missed->where, record.missed->advice))},
        output.name);
    result.findings.back().key = record.fault;
  }
  return plantings.size();
}

// A case that passes, in which one output at a time is replaced.
class Stage {
 public:
  Stage(const Suite& suite, const Case& test, const RunOutputs& run, const Judgement& real)
      : suite_(suite),
        case_(test),
        run_(run),
        outputs_(each_file(test.outputs, run)),
        inspected_(inspect_each(outputs_, run)) {
    for (Inspected& output : inspected_) output.exact.reset();
    for (size_t i = 0; i < real.candidates.size(); ++i) {
      const Candidate& candidate = real.candidates[i];
      Source text = open_stored_file(real.comparisons[i].path, suite.limits);
      StoredGolden golden = open_golden(text, candidate.form, candidate.settings);
      goldens_.emplace(candidate.golden, std::pair(std::move(golden), std::move(text)));
    }
  }

  [[nodiscard]] const std::vector<Output>& outputs() const { return outputs_; }

  [[nodiscard]] bool is_held_as_plain(const Output& output) const {
    const auto found = goldens_.find(golden_name(output));
    return found != goldens_.end() && found->second.first.held_as_plain;
  }

  // `text` is what `line` expectations see.
  [[nodiscard]] Findings judge_planted(size_t target, Document planted, std::string_view text) const {
    const Output& output = outputs_[target];
    std::vector<Inspected> inspected = inspected_;
    inspected[target] =
        inspect_document(output.name, std::make_shared<const Document>(std::move(planted)), text, output, run_.facts);
    Findings findings = check_outputs(case_, outputs_, inspected, run_, suite_.limits);
    attempt(findings, "", [&] {
      std::vector<Candidate> candidates =
          candidates_of_queries(case_, inspected, run_.rewrites, suite_.limits, findings);
      if (inspected[target].profile && output.golden != GoldenKind::none)
        candidates.push_back(candidate_of(output, inspected[target], findings, suite_.limits));
      for (const Candidate& candidate : candidates) {
        const auto& [golden, source] = goldens_.at(candidate.golden);
        append(findings, differences_from(golden, source, candidate));
      }
    });
    stop_if_interrupted();
    return preferring_verdicts(said_of(output, std::move(findings)));
  }

 private:
  const Suite& suite_;
  const Case& case_;
  const RunOutputs& run_;
  std::vector<Output> outputs_;
  std::vector<Inspected> inspected_;
  std::map<std::string, std::pair<StoredGolden, Source>> goldens_;
};

// Returns how many faults it planted.
size_t audit_outputs(const Stage& stage, const RunOutputs& run, Result& result) {
  size_t plantings = 0;
  for (size_t target = 0; target < stage.outputs().size(); ++target) {
    stop_if_interrupted();
    const Output& output = stage.outputs()[target];
    attempt(result.findings, output.name, [&] {
      const Source source = run.open(output.name);
      const std::string text =
          std::ranges::any_of(output.expectations, is_on_lines) ? undecorated(read_all(source)) : "";
      const Trial trial = [&](const Planting& planting) {
        const std::string planted_text = planting.plant_in_text && !text.empty() ? planting.plant_in_text(text) : text;
        std::set<std::string> rules;
        for (const Finding& finding : stage.judge_planted(target, planting.plant(), planted_text)) {
          if (finding.severity == Severity::error)
            rules.insert(is_difference(finding) ? "golden" : id_of(finding.rule));
        }
        return rules;
      };
      plantings += audit_output(output, source, stage.is_held_as_plain(output), trial, result);
    });
  }
  return plantings;
}

}  // namespace

size_t audit_run(const Suite& suite, const Case& test, const RunOutputs& run, const Judgement& real, Result& result) {
  return audit_outputs(Stage(suite, test, run, real), run, result);
}

Result audit_case(const Suite& suite, const std::string& name) {
  const auto audit = [&](const Case& test, const RunOutputs& run, Result& result) {
    const Judgement real = judge(suite, test, run);
    if (Findings findings = findings_of(real); has_error(findings)) {
      result.findings = std::move(findings);
      result.notes.emplace_back("The case has to pass before it can be audited.");
      return plan_update(suite, test, run, real).goldens;
    }
    if (audit_run(suite, test, run, real, result) == 0 && !has_error(result.findings))
      result.findings.push_back(
          error(Rule::case_nothing, {}, "No fault could be planted in any output, so this audit proves nothing."));
    return std::vector<Golden>{};
  };
  return with_scenario(suite, name, audit, "audit");
}

}  // namespace tracegold
