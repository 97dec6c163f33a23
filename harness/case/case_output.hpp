// The part of a case file that describes one output.
#pragma once

#include "case/case.hpp"
#include "case/case_field.hpp"

namespace tracegold {

// "off" and "thresholds", which may stand in the case and again in an output.
void read_rule_settings(const CaseField& owner, Output& output);

// `defaults` has the case's own rule settings.
Output read_output(const CaseField& field, const Output& defaults, bool has_run);

// A number, with its unit if it is `of_event`, or "run".
std::optional<Bound> read_bound(const std::optional<CaseField>& field, bool of_event, bool has_run);

}  // namespace tracegold
