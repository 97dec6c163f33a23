// A call graph as one tree of names, in which functions of one name are one and frames that are left out are gone.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "model/profile.hpp"

namespace tracegold {

struct CallTree {
  struct Path {
    std::map<std::string, size_t> callees;
    std::vector<Weight> weights;  // inclusive, for each measure that was asked for
    std::vector<Weight> self;     // only of a graph of calls, where a function's callees are shown
    std::uint64_t calls = 0;      // likewise only there
    size_t depth = 0;
  };
  std::vector<Path> paths;  // the first is above all functions, and has the totals
};

struct TreeRequest {
  std::vector<std::string> names;  // for each function; empty for one that is left out
  std::vector<size_t> measures;
  std::string root;  // only what is below this function, wherever it is called
  bool folds_recursion = false;
};

// The names of its functions, without those that its dialect knows to come and go.
std::vector<std::string> steady_names(const Profile& profile);

// A graph of calls has no whole stacks. There a function's callees stand below its first mention, for all its callers
// together, and not at all if it is also called from outside the root.
CallTree call_tree_of(const CallGraph& graph, const TreeRequest& request);

}  // namespace tracegold
