// What a case makes of the findings of the checks: rules that are off, faults that are pinned, and what cannot be asked
// of outputs that come without a record of their run.
#pragma once

#include <span>

#include "judge/run_outputs.hpp"

namespace tracegold {

// The part of it that needs no case. What kept an output from being read is never switched off.
void switch_off(const Output& output, std::span<Inspected> inspected, Findings& findings);
// Makes warnings of the findings that the output's pins ask for.
void mark_pinned(const Output& output, Findings& findings);

void apply_policy(const Case& test, const RunOutputs& run, std::span<Inspected> inspected, Findings& findings);

}  // namespace tracegold
