// A call graph as one tree of names, in which functions of one name are one and frames that are left out are gone.
#pragma once

#include <limits>
#include <map>
#include <string>
#include <vector>

#include "model/profile.hpp"

namespace tracegold {

struct CallTree {
  static constexpr size_t kOutside = std::numeric_limits<size_t>::max();  // the path of a node outside the root

  struct Path {
    std::map<std::string, size_t> callees;
    std::vector<Weight> weights;  // inclusive, for each measure that was asked for
    std::vector<Weight> self;     // only of a graph of calls, where a function's callees are shown
    std::uint64_t calls = 0;      // likewise only there
    size_t depth = 0;
  };
  std::vector<Path> paths;  // the first is above all functions, and has the totals
  // Of a tree of stacks: the path of each node of the graph, which is its caller's for a frame that is left out.
  std::vector<size_t> path_of;
};

struct TreeRequest {
  std::vector<std::string> names;  // for each function; empty for one that is left out
  std::vector<size_t> measures;
  std::string root;  // only what is below this function, wherever it is called
  bool folds_recursion = false;
  std::vector<std::uint32_t> lines;  // for each function, where they are to be shown, as in "work:12"; 0 for none
};

// The names of its functions, without those that its dialect knows to come and go.
std::vector<std::string> steady_names(const Profile& profile);

// For each function: the source line that its format or its written name gives, or 0.
std::vector<std::uint32_t> source_lines(const Profile& profile);

// Of the stacks alone, so that in a graph of calls every function is at the top.
CallTree tree_of_stacks(const CallGraph& graph, const TreeRequest& request);

// A graph of calls has no whole stacks. There a function's callees stand below its first mention, for all its callers
// together, and not at all if it is also called from outside the root.
CallTree call_tree_of(const CallGraph& graph, const TreeRequest& request);

}  // namespace tracegold
