// A call graph's numbers, as the rules on single numbers see them.
#pragma once

#include <functional>
#include <string>

#include "model/profile.hpp"

namespace tracegold {

struct StatedWeight {
  const CallGraph::Written& written;
  const MeasureKind& kind;
  std::string label;  // what a message calls it: its path, or "A weight"
};

// Each odd weight and each stated total. Returns how many numbers the graph has, which is zero where there is none.
size_t for_each_stated_weight(const Profile& profile, const std::function<void(const StatedWeight&)>& visit);

// Not finite or impossibly large, so that it is left out of every sum.
bool is_unusable_weight(std::string_view text);

// Nothing where the call graph comes with a trace, whose own rules judge the session.
std::optional<Time> stated_duration(const Profile& profile);

// The names down to the node, in quotes.
std::string spell_stack(const Profile& profile, NodeIndex node);

// "1.5 ms", "4096 B" or "12".
std::string spell_weight(Weight weight, const MeasureKind& kind);

}  // namespace tracegold
