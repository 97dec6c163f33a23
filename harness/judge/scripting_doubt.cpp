#include "judge/scripting_doubt.hpp"

#include <fmt/format.h>

#include "base/findings/catalogue.hpp"

namespace tracegold {
namespace {

bool is_among(const Finding& finding, std::initializer_list<Rule> rules) {
  return std::ranges::count(rules, finding.rule) > 0;
}

// Empty where no liberty explains it.
std::string_view scripted_cause_of(const Finding& finding, const std::optional<RunWindow>& run) {
  if (!run || finding.severity != Severity::error || finding.pinned) return "";
  if (run->liberties.contains(Liberty::no_timer_fired) &&
      is_among(finding, {Rule::stack_session, Rule::stack_period, Rule::trace_empty, Rule::file_empty,
                         Rule::case_samples, Rule::truth_missing}))
    return "no timer of the script fired. A sampler gets samples only from such a timer, and only where the workload "
           "spends scripted time by reading a clock";
  const bool is_about_lengths =
      is_among(finding, {Rule::agree_time,        Rule::agree_total,   Rule::agree_count,   Rule::table_arithmetic,
                         Rule::clock_causality,   Rule::span_overlap,  Rule::link_wait,     Rule::link_flow,
                         Rule::number_non_finite, Rule::number_coarse, Rule::stack_session, Rule::stack_period,
                         Rule::expect_bounds,     Rule::expect_share,  Rule::expect_rank,   Rule::expect_inside,
                         Rule::memory_bandwidth,  Rule::truth_time,    Rule::truth_share,   Rule::truth_caller});
  if (is_about_lengths && run->liberties.contains(Liberty::reads_took_no_time))
    return "worker threads read the clock without moving it, so their spans may have no length and no order";
  if (is_about_lengths && run->liberties.contains(Liberty::work_was_overtaken))
    return "a thread worked for long without reading a clock, and the time moved on without it";
  return "";
}

}  // namespace

bool may_come_from_scripting(const Finding& finding, const std::optional<RunWindow>& run) {
  return !scripted_cause_of(finding, run).empty();
}

void admit_scripting(Findings& findings, const std::optional<RunWindow>& run) {
  for (Finding& finding : findings) {
    const std::string_view cause = scripted_cause_of(finding, run);
    if (cause.empty()) continue;
    finding.message += fmt::format(
        "\nScripted clocks may have caused this: {}. See whether real clocks show it too, before you blame the "
        "profiler.",
        cause);
    if (is_among(finding, {Rule::stack_session, Rule::stack_period})) finding.rule = Rule::scenario_unscripted;
  }
}

}  // namespace tracegold
