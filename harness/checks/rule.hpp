// A rule looks at one profile's roles and adds findings. It never names a profiler.
#pragma once

#include <optional>
#include <span>

#include "base/findings/report.hpp"
#include "checks/thresholds.hpp"
#include "model/profile.hpp"

namespace tracegold {

struct RuleContext {
  Thresholds thresholds;
  std::optional<RunWindow> run;
  bool suspended = false;  // the machine slept during the run
};

struct Verdict {
  Findings findings;
  Coverage looked_at;                    // has no entry for a rule that found nothing to look at
  std::vector<std::string> assumptions;  // such as the smallest fault that a rule could have seen
};

void count_looked_at(Verdict& verdict, Rule rule, size_t items);

void check_clock_mixed(const Profile& profile, const RuleContext& context, Verdict& verdict);
void check_clock_causality(const Profile& profile, const RuleContext& context, Verdict& verdict);
void check_time_negative(const Profile& profile, const RuleContext& context, Verdict& verdict);
void check_number_sentinel(const Profile& profile, const RuleContext& context, Verdict& verdict);
void check_number_non_finite(const Profile& profile, const RuleContext& context, Verdict& verdict);
void check_number_unreadable(const Profile& profile, const RuleContext& context, Verdict& verdict);
void check_number_precision(const Profile& profile, const RuleContext& context, Verdict& verdict);
void check_number_float32(const Profile& profile, const RuleContext& context, Verdict& verdict);
void check_number_coarse(const Profile& profile, const RuleContext& context, Verdict& verdict);
void check_idle_row(const Profile& profile, const RuleContext& context, Verdict& verdict);
void check_idle_denominator(const Profile& profile, const RuleContext& context, Verdict& verdict);
void check_table_arithmetic(const Profile& profile, const RuleContext& context, Verdict& verdict);
// Only where check_table_arithmetic has found nothing else.
void check_table_shares(const Profile& profile, const RuleContext& context, Verdict& verdict);
void check_span_overlap(const Profile& profile, const RuleContext& context, Verdict& verdict);
void check_span_unclosed(const Profile& profile, const RuleContext& context, Verdict& verdict);
void check_link_flow(const Profile& profile, const RuleContext& context, Verdict& verdict);
void check_link_launch(const Profile& profile, const RuleContext& context, Verdict& verdict);
void check_link_wait(const Profile& profile, const RuleContext& context, Verdict& verdict);
void check_link_parent(const Profile& profile, const RuleContext& context, Verdict& verdict);
void check_link_duplicate_id(const Profile& profile, const RuleContext& context, Verdict& verdict);
void check_span_ids(const Profile& profile, const RuleContext& context, Verdict& verdict);
void check_span_times(const Profile& profile, const RuleContext& context, Verdict& verdict);
void check_link_process(const Profile& profile, const RuleContext& context, Verdict& verdict);
void check_memory(const Profile& profile, const RuleContext& context, Verdict& verdict);
void check_memory_bandwidth(const Profile& profile, const RuleContext& context, Verdict& verdict);
void check_stack_total(const Profile& profile, const RuleContext& context, Verdict& verdict);
void check_stack_inclusive(const Profile& profile, const RuleContext& context, Verdict& verdict);
void check_stack_session(const Profile& profile, const RuleContext& context, Verdict& verdict);
void check_stack_allocation(const Profile& profile, const RuleContext& context, Verdict& verdict);
void check_stack_name(const Profile& profile, const RuleContext& context, Verdict& verdict);
void check_stack_start(const Profile& profile, const RuleContext& context, Verdict& verdict);
void check_trace_empty(const Profile& profile, const RuleContext& context, Verdict& verdict);

// Every rule above, after the faults that reading found.
Verdict apply_rules(const Profile& profile, const RuleContext& context);

struct Party {
  const Profile* profile;
  double slack;  // its arithmetic_slack; of a pair, the larger counts
};

// The outputs of one run, against each other. `asked` makes a contradiction an error even where roles are guessed.
// What it looked at is counted by file, not by rule.
Verdict check_agreement(std::span<const Party> parties, bool asked);

// For a view that excludes idle time and the view that it is derived from: does the first still divide by idle time?
std::optional<Finding> find_idle_in_denominator(const Profile& profile, const View& view, const Profile& source,
                                                const View& with_idle);

// Whether a cell's number is so far from a measurement that number.sentinel reports it, and sums over it mean nothing.
bool is_sentinel(const Cell& cell, const Meaning& meaning, const Thresholds& thresholds);

// An error, unless the trace may have been cut or merged, which breaks links too.
Severity severity_of_bad_link(const Profile& profile);

// " in the top operations", or nothing for a view that has no title.
std::string in_view(const View& view);

// A value of that column, in the unit that its row uses.
std::string spell_reading(const DescribedTable& table, size_t row, size_t column, double value);

}  // namespace tracegold
