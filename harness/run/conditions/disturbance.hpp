// A scenario under a condition, set against an undisturbed run of it. `provoke` and the key "under" share this.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "case/condition.hpp"
#include "checks/clock/condition_duration.hpp"
#include "golden/form.hpp"
#include "run/conditions/moment.hpp"
#include "run/scenario.hpp"

namespace tracegold {

// What is kept of one output, to compare it with that of another run.
struct Look {
  Durations durations;
  std::optional<Form> shape;
};

// Undisturbed runs of a case. A second is made only when something differs, to tell the condition's work from a race.
struct Baseline {
  bool scripted = false;
  Moment moment;
  Findings findings;
  std::vector<std::vector<Look>> runs;  // each has a look for each output
  std::vector<std::string> globs;       // of the outputs with "files", whose names change from run to run
};

struct Disturbed {
  Findings findings;  // of rules, expectations and agreement
  Findings changes;   // condition.*: against the baseline
  std::vector<Inspection> inspections;
  bool reached = true;
};

bool is_shown_by(const Baseline& baseline, const Finding& finding);

// These two throw Stop where the scenario fails, and never look at a golden. What the case pins is marked so, but
// need not fire. The second makes its own scenario, and more than one where a run leaves doubt.
Baseline run_undisturbed(const Suite& suite, const Case& test, Scenario& scenario, bool scripted);
Disturbed run_disturbed(const Suite& suite, const Case& test, std::optional<Scenario>& scenario, Condition condition,
                        Baseline& baseline);

// For a case with "under". Leaves the disturbed run in `scenario`, with what only a comparison can find.
void run_under_own_condition(const Suite& suite, const Case& test, std::optional<Scenario>& scenario);

}  // namespace tracegold
