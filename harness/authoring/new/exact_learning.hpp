// Learns what still varies between runs under scripted clocks, so that all times can go into an exact golden.
#pragma once

#include <optional>
#include <vector>

#include "authoring/new/lesson.hpp"
#include "judge/inspection.hpp"

namespace tracegold {

// Nothing where a time differs between the runs, or more than keys can cover. `leeways` has one for each run.
std::optional<Lesson> learn_exact(const std::vector<Inspected>& runs, std::vector<Leeway> leeways);

}  // namespace tracegold
