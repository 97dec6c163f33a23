#include "checks/rule.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <future>

#include "base/findings/interruption.hpp"
#include "base/text/quoting.hpp"

namespace tracegold {
namespace {

using Check = void (*)(const Profile&, const RuleContext&, Verdict&);

// In the order of the report, where causes come before their effects.
constexpr auto kRules = std::to_array<Check>(
    {check_trace_empty,       check_number_non_finite, check_number_sentinel, check_time_negative,
     check_clock_mixed,       check_clock_causality,   check_span_unclosed,   check_span_overlap,
     check_link_duplicate_id, check_link_flow,         check_link_launch,     check_link_wait,
     check_link_parent,       check_link_process,      check_memory,          check_number_float32,
     check_number_coarse,     check_number_precision,  check_idle_row,        check_idle_denominator,
     check_table_arithmetic,  check_number_unreadable, check_stack_start,     check_stack_total,
     check_stack_inclusive,   check_stack_session,     check_span_ids,        check_span_times,
     check_stack_allocation,  check_stack_name,        check_memory_bandwidth});

// A log that repeats its table must not repeat its findings without end.
void keep_few_of_each(Findings& findings) {
  constexpr size_t kMostOfOneRule = 6;
  if (findings.size() <= kMostOfOneRule) return;
  std::ranges::stable_sort(findings, {}, &Finding::severity);
  const size_t more = findings.size() - kMostOfOneRule;
  findings.resize(kMostOfOneRule);
  findings.back().message += fmt::format("\nThis rule has {} in this file.", counted(more, "further finding"));
}

// What the rules find only because rows were taken for spans is a warning.
void soften_guesses(Profile profile, const RuleContext& context, Findings& findings) {
  profile.trace.reset();
  const Findings certain = apply_rules(profile, context).findings;
  for (Finding& finding : findings) {
    const auto is_same_error = [&](const Finding& other) {
      return other.rule == finding.rule && other.severity == Severity::error;
    };
    if (std::ranges::none_of(certain, is_same_error)) finding.severity = Severity::warning;
  }
}

}  // namespace

void count_looked_at(Verdict& verdict, Rule rule, size_t items) {
  if (items > 0) verdict.looked_at[id_of(rule)] += items;
}

Verdict apply_rules(const Profile& profile, const RuleContext& context) {
  constexpr size_t kEventsWorthThreads = 50'000;
  const bool large = profile.trace && profile.trace->events.size() >= kEventsWorthThreads;
  std::vector<std::future<Verdict>> parts;
  parts.reserve(kRules.size());
  for (const Check rule : kRules) {
    parts.push_back(std::async(large ? std::launch::async : std::launch::deferred, [&, rule] {
      stop_if_interrupted();
      Verdict part;
      rule(profile, context, part);
      return part;
    }));
  }
  Verdict verdict;
  append(verdict.findings, faults_of(profile), profile.file);
  for (std::future<Verdict>& pending : parts) {
    Verdict part = pending.get();
    keep_few_of_each(part.findings);
    append(verdict.findings, std::move(part.findings), profile.file);
    for (const auto& [rule, items] : part.looked_at) verdict.looked_at[rule] += items;
    verdict.assumptions.insert(verdict.assumptions.end(), part.assumptions.begin(), part.assumptions.end());
  }
  if (profile.trace && profile.roles.trace.spans_from == SpansFrom::doubtful_rows)
    soften_guesses(profile, context, verdict.findings);
  return verdict;
}

Severity severity_of_bad_link(const Profile& profile) {
  return profile.roles.trace.recording == Recording::one_session ? Severity::error : Severity::warning;
}

std::string in_view(const View& view) { return view.title.empty() ? "" : " in " + abridge(view.title); }

std::string spell_reading(const DescribedTable& table, size_t row, size_t column, double value) {
  const Unit unit = unit_of(table, row, column);
  return fmt::format("{:.9g}{}", value / size_of(unit), symbol(table.rows[row].cells[column].unit));
}

}  // namespace tracegold
