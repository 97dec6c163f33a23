// Learns what a shape must leave out to be the same in every run: values, parts of names, racy events, or the order.
#pragma once

#include <variant>

#include "authoring/new/lesson.hpp"
#include "judge/inspection.hpp"

namespace tracegold {

// Or else why no golden can hold.
std::variant<Lesson, std::string> learn_shape(const std::vector<Inspected>& runs,
                                              const std::vector<std::vector<Rewrite>>& rewrites, const Limits& limits);

}  // namespace tracegold
