// What `new` writes for a call graph: an exact call tree where the weights repeat, and else shares.
#pragma once

#include <variant>

#include "authoring/new/lesson.hpp"
#include "judge/inspection.hpp"

namespace tracegold {

// Or else why no golden can hold.
std::variant<Lesson, std::string> learn_stacks(const std::vector<Inspected>& runs,
                                               const std::vector<std::vector<Rewrite>>& rewrites, const Limits& limits,
                                               bool scripted = false);

}  // namespace tracegold
