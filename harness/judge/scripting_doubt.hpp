// A healthy profiler is never accused of what scripted clocks did to it.
#pragma once

#include <optional>

#include "base/findings/finding.hpp"
#include "model/run_window.hpp"

namespace tracegold {

// Whether the liberties that the script took in this run could explain the finding.
bool may_come_from_scripting(const Finding& finding, const std::optional<RunWindow>& run);

// Says so in each such finding. One about samples that the script cannot have driven becomes scenario.unscripted.
void admit_scripting(Findings& findings, const std::optional<RunWindow>& run);

}  // namespace tracegold
