// The stacks that a golden chooses by their labels. Where it takes any value, each value is a frame above its stacks:
//
//   sampled  measure=cpu  samples=250
//     [tenant: free]  share=25.2%
//       main  share=25.2%
//     [tenant: gold]  share=74.8%
//       main  share=74.8%
#pragma once

#include <vector>

#include "model/limits.hpp"
#include "model/stacks/call_tree.hpp"

namespace tracegold {

// Adds the names of such frames to `request`. They stand just below its root, if it has one. Throws Stop past a limit.
CallGraph stacks_with_labels(const CallGraph& graph, const std::vector<StackLabel>& wanted, TreeRequest& request,
                             const Limits& limits);

}  // namespace tracegold
