// Learns from several runs of one output what varies, and so which golden can hold.
#pragma once

#include <vector>

#include "authoring/new/lesson.hpp"
#include "judge/inspection.hpp"

namespace tracegold {

// Every run was read, with its arguments. `rewrites` has each run's own paths.
Lesson learn_output(const std::vector<Inspected>& runs, const std::vector<std::vector<Rewrite>>& rewrites,
                    const Limits& limits, bool scripted = false);

}  // namespace tracegold
