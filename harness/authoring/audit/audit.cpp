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
#include "judge/golden_check.hpp"
#include "judge/many_files.hpp"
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
size_t audit_output(const Output& output, const Source& source, GoldenVersion version, const Trial& trial,
                    Result& result) {
  Findings unreadable;
  std::optional<Profile> profile;
  attempt(unreadable, "",
          [&] { profile = load_profile(source, output.declaration, {.version = version, .all_arguments = true}); });
  if (std::ranges::any_of(unreadable, is_refusal)) throw Stop(unreadable.front());
  std::vector<Planting> plantings = profile ? plantings_for(*profile, output) : std::vector<Planting>{};

  if (plantings.empty())
    result.notes.push_back(fmt::format("{}: no fault applies, since it has no readable span or row", output.name));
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
  }
  return plantings.size();
}

}  // namespace

Result audit_case(const Suite& suite, const std::string& name) {
  return with_scenario(
      suite, name,
      [&](const Case& written, Scenario& scenario, Result& result) {
        const Case test = with_each_file(written, scenario);
        if (Judgement real = judge(suite, test, scenario, Purpose::check);
            has_error(real.findings) || has_error(result.findings)) {
          append(result.findings, std::move(real.findings));
          result.notes.emplace_back("The case has to pass before it can be audited.");
          return;
        }
        size_t plantings = 0;
        for (size_t target = 0; target < test.outputs.size(); ++target) {
          stop_if_interrupted();
          std::optional<Form> golden;
          std::string text;  // only where `line` expectations need it
          const Trial trial = [&](const Planting& planting) {
            const Planted planted{target, std::make_shared<const Document>(planting.plant()), &golden,
                                  planting.plant_in_text && !text.empty() ? planting.plant_in_text(text) : text};
            std::set<std::string> rules;
            for (const Finding& finding : judge(suite, test, scenario, Purpose::check, &planted).findings) {
              if (finding.severity == Severity::error)
                rules.insert(is_difference(finding) ? "golden" : id_of(finding.rule));
            }
            return rules;
          };
          const Output& output = test.outputs[target];
          attempt(result.findings, output.name, [&] {
            const Source source = scenario.open_output(output.name);
            if (!output.expected_lines.empty()) text = undecorated(read_all(source));
            plantings += audit_output(output, source, stored_version(suite, test, output, source), trial, result);
          });
        }
        if (plantings == 0 && !has_error(result.findings))
          result.findings.push_back(
              error(Rule::case_nothing, {}, "No fault could be planted in any output, so this audit proves nothing."));
      },
      "audit");
}

}  // namespace tracegold
