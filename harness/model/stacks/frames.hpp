// Questions about some functions of a call graph: what they weigh together, and who calls them.
#pragma once

#include <string>
#include <vector>

#include "model/profile.hpp"

namespace tracegold {

// For each function of the call graph, whether it is meant.
using FrameSet = std::vector<bool>;

// For each node: whether it or a caller is one of the frames.
std::vector<bool> at_or_below(const CallGraph& graph, const FrameSet& frames);

// Of the stacks that have one of `frames`.
Weight inclusive_weight(const CallGraph& graph, size_t measure, const FrameSet& frames);
Weight total_weight(const CallGraph& graph, size_t measure);

// For each node: whether some chain of calls reaches it with none of `callers` above it.
std::vector<bool> reached_without(const CallGraph& graph, const FrameSet& callers);

// The names from the outermost caller down to the node, without the frames that are left out.
std::vector<std::string> stack_down_to(const Profile& profile, NodeIndex node);

// For each node, with those of its callees.
std::vector<Weight> subtree_weights(const CallGraph& graph, size_t measure);

}  // namespace tracegold
