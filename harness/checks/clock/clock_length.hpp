// What the length of a trace says of its clock, whichever clock that is: no trace can be longer than its run.
#pragma once

#include <optional>
#include <string>

#include "checks/clock/clock_reference.hpp"

namespace tracegold {

struct ExcessLength {
  Time run;
  Window trace;
  EventIndex first = 0;
  Window gap;                // the longest stretch in which nothing starts or ends
  EventIndex after_gap = 0;  // it starts or ends there
};

// Nothing without a run, or where the trace fits into it.
std::optional<ExcessLength> find_excess_length(const Profile& profile, const RuleContext& context);

// Whether the whole trace is stretched, rather than parted by a jump or by a few events on another clock.
bool is_wrong_rate(const Profile& profile, const ExcessLength& excess, const std::optional<ClockReference>& run);

Finding describe_rate(const Profile& profile, const ExcessLength& excess);
Finding describe_jump(const Profile& profile, const ExcessLength& excess);

// "2^64 ns" or the like, where the offset is a counter's period give or take `doubt`. Else nothing.
std::string name_wrap(Time offset, Time doubt);

// For a trace with neither a run nor a session to measure against.
void report_outsized_spans(const Profile& profile, const Thresholds& thresholds, Findings& findings);

}  // namespace tracegold
