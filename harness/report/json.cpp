// Version 1 of the JSON report. Keys may be added; none may go or change its meaning.
#include "model/tree/value.hpp"
#include "report/reporters.hpp"
#include "report/wording.hpp"

namespace tracegold {
namespace {

Value number(size_t value) { return make_number(std::to_string(value)); }

Value json_of_context(const EventContext& context) {
  Value object = make_object();
  add(object, "event", make_string(context.event));
  add(object, "track", make_string(context.track));
  add(object, "inside", make_strings(context.inside));
  if (!context.previous.empty()) add(object, "previous", make_string(context.previous));
  if (!context.next.empty()) add(object, "next", make_string(context.next));
  if (context.in_golden) add(object, "in_golden", {Kind::boolean, "true"});
  return object;
}

Value json_of_finding(const Finding& finding, const Result& result) {
  Value object = make_object();
  add(object, "rule", make_string(id_of(finding.rule)));
  add(object, "severity", make_string(std::string(spell(finding.severity))));
  if (result.is_case) add(object, "case", make_string(result.name));
  if (!finding.condition.empty()) add(object, "condition", make_string(finding.condition));
  add(object, "file", make_string(finding.file));
  const bool by_line = finding.place.path.empty() && finding.place.line > 0;
  add(object, "location", make_string(by_line ? "line " + std::to_string(finding.place.line) : finding.place.path));
  if (finding.place.line > 0) add(object, "line", number(finding.place.line));
  add(object, "message", make_string(finding.message));
  if (finding.expected) add(object, "expected", make_string(*finding.expected));
  if (finding.actual) add(object, "actual", make_string(*finding.actual));
  if (!finding.stated_in.empty()) add(object, "stated_in", make_string(finding.stated_in));
  if (!finding.stated_in.empty() && finding.stated_line > 0) add(object, "stated_line", number(finding.stated_line));
  if (finding.pinned) add(object, "pinned", {Kind::boolean, "true"});
  if (!finding.more.empty()) add(object, "more", make_strings(finding.more));
  if (!finding.contexts.empty()) {
    Value& contexts = add(object, "context", make_array());
    for (const EventContext& context : finding.contexts) contexts.items.push_back(json_of_context(context));
  }
  return object;
}

Value json_of_inspection(const Inspection& inspection, const Result& result) {
  Value object = make_object();
  if (result.is_case) add(object, "case", make_string(result.name));
  add(object, "file", make_string(inspection.file));
  add(object, "dialect", make_string(inspection.dialect));
  add(object, "assumptions", make_strings(inspection.assumptions));
  Value& counts = add(object, "looked_at", make_object());
  for (const auto& [rule, items] : inspection.coverage) add(counts, rule, number(items));
  return object;
}

Value json_of_condition(const ConditionResult& tried) {
  Value object = make_object();
  add(object, "condition", make_string(tried.condition));
  add(object, "status", make_string(std::string(spell(tried.reaction))));
  if (!tried.rules.empty()) add(object, "rules", make_strings(tried.rules));
  if (!tried.struck.empty()) add(object, "struck", make_string(tried.struck));
  if (!tried.kept_in.empty()) add(object, "kept_in", make_string(tried.kept_in));
  return object;
}

Value json_of_case(const Result& result) {
  Value object = make_object();
  add(object, "name", make_string(result.name));
  add(object, "status", make_string(std::string(spell(status_of(result)))));
  add(object, "seconds", make_number(spell_in(result.took, Unit::s)));
  if (!result.headline.empty()) add(object, "summary", make_string(result.headline));
  if (!result.skip_reason.empty()) add(object, "reason", make_string(result.skip_reason));
  if (!result.kept_in.empty()) add(object, "kept_in", make_string(result.kept_in));
  if (!result.rerun.empty()) add(object, "rerun", make_string(result.rerun));
  if (!result.accept.empty()) add(object, "accept", make_string(result.accept));
  if (result.outdated_goldens > 0) add(object, "outdated_goldens", number(result.outdated_goldens));
  if (!result.notes.empty()) add(object, "notes", make_strings(result.notes));
  if (!result.conditions.empty()) {
    Value& conditions = add(object, "conditions", make_array());
    for (const ConditionResult& tried : result.conditions) conditions.items.push_back(json_of_condition(tried));
  }
  return object;
}

Value json_of_change(const Change& change) {
  Value object = make_object();
  add(object, "kind", make_string(change.kind));
  add(object, "path", make_string(change.path));
  add(object, "made", {Kind::boolean, change.made ? "true" : "false"});
  return object;
}

}  // namespace

std::string json_report(const Report& report) {
  Value findings = make_array();
  Value cases = make_array();
  Value outputs = make_array();
  Value changes = make_array();
  for (const Result& result : report.results) {
    for (const Finding& finding : result.findings) findings.items.push_back(json_of_finding(finding, result));
    for (const Inspection& inspection : result.inspections)
      outputs.items.push_back(json_of_inspection(inspection, result));
    for (const Change& change : result.changes) changes.items.push_back(json_of_change(change));
    if (result.is_case) cases.items.push_back(json_of_case(result));
  }
  Value root = make_object();
  add(root, "version", number(1));
  add(root, "findings", std::move(findings));
  if (report.command != "check" && report.command != "diff") add(root, "cases", std::move(cases));
  if (!outputs.items.empty()) add(root, "outputs", std::move(outputs));
  if (report.command == "update" || report.command == "new") add(root, "changes", std::move(changes));
  return to_indented_json(root);
}

std::string json_listing(std::string_view key, Value listing) {
  Value root = make_object();
  add(root, "version", number(1));
  add(root, "findings", make_array());
  add(root, key, std::move(listing));
  return to_indented_json(root);
}

}  // namespace tracegold
