#include "model/stacks/call_tree.hpp"

#include <deque>
#include <set>
#include <utility>

namespace tracegold {
namespace {

size_t callee_of(CallTree& tree, size_t caller, const std::string& name) {
  const auto [entry, added] = tree.paths[caller].callees.try_emplace(name, tree.paths.size());
  const size_t callee = entry->second;
  if (added)
    tree.paths.push_back(
        {.weights = std::vector<Weight>(tree.paths[0].weights.size()), .depth = tree.paths[caller].depth + 1});
  return callee;
}

void add_to(std::vector<Weight>& sums, const std::vector<Weight>& more) {
  sums.resize(more.size());
  for (size_t i = 0; i < more.size(); ++i) sums[i] += more[i];
}

std::string with_line(const TreeRequest& request, FunctionIndex function) {
  const std::string& name = request.names[function];
  if (name.empty() || function >= request.lines.size() || request.lines[function] == 0) return name;
  return name + ":" + std::to_string(request.lines[function]);
}

class CallUnfolder {
 public:
  CallUnfolder(const CallGraph& graph, const TreeRequest& request) : root_(request.root) {
    std::vector<std::string> names;
    for (const CallGraph::Node& node : graph.nodes) {
      names.push_back(with_line(request, node.function));
      if (request.names[node.function] == request.root) root_ = names.back();
    }
    const auto name_of = [&](size_t node) -> const std::string& { return names[node]; };
    for (size_t node = 0; node < graph.nodes.size(); ++node) {
      std::vector<Weight> self;
      for (const size_t measure : request.measures) self.push_back(graph.measures[measure].self[node]);
      add_to(functions_[name_of(node)].self, self);
    }
    for (const CallGraph::Call& call : graph.calls) {
      std::vector<Weight> inclusive;
      for (const size_t measure : request.measures) inclusive.push_back(call.inclusive[measure]);
      Edge& edge = functions_[name_of(call.caller)].callees[name_of(call.callee)];
      add_to(edge.weights, inclusive);
      edge.calls += call.count;
      if (name_of(call.caller) != name_of(call.callee) && !name_of(call.caller).empty())
        functions_[name_of(call.callee)].calls += call.count;
    }
  }

  void unfold(CallTree& tree) {
    if (!root_.empty()) {
      close_what_others_reach();
      if (functions_.contains(root_)) unfold_from(root_, tree);
      return;
    }
    // The second round is for functions that only call each other.
    for (const bool uncalled_only : {true, false}) {
      for (const auto& [name, function] : functions_) {
        if (!name.empty() && !function.closed && (!uncalled_only || function.calls == 0)) unfold_from(name, tree);
      }
    }
  }

 private:
  struct Edge {
    std::vector<Weight> weights;
    std::uint64_t calls = 0;
  };
  struct Function {
    std::vector<Weight> self;
    std::map<std::string, Edge> callees;
    std::uint64_t calls = 0;
    bool closed = false;  // its callees are not to be shown, or not again
  };

  [[nodiscard]] std::set<std::string> reached_from(std::vector<std::string> pending) const {
    std::set<std::string> reached(pending.begin(), pending.end());
    while (!pending.empty()) {
      const auto function = functions_.find(pending.back());
      pending.pop_back();
      if (function == functions_.end()) continue;
      for (const auto& callee : function->second.callees) {
        if (callee.first != root_ && reached.insert(callee.first).second) pending.push_back(callee.first);
      }
    }
    return reached;
  }

  void close_what_others_reach() {
    const std::set<std::string> below = reached_from({root_});
    std::vector<std::string> others;
    for (const auto& function : functions_) {
      if (!below.contains(function.first)) others.push_back(function.first);
    }
    for (const std::string& name : reached_from(others)) functions_[name].closed = true;
  }

  // Level by level, so that a function is opened where it is nearest to the top.
  void unfold_from(const std::string& top, CallTree& tree) {
    const size_t first = callee_of(tree, 0, top);
    tree.paths[first].calls = functions_[top].calls;
    tree.paths[first].weights = functions_[top].self;
    for (const auto& [name, edge] : functions_[top].callees) {
      if (name != top) add_to(tree.paths[first].weights, edge.weights);
    }
    add_to(tree.paths[0].weights, tree.paths[first].weights);
    for (std::deque<std::pair<Function*, size_t>> pending{{&functions_[top], first}}; !pending.empty();
         pending.pop_front()) {
      const auto [function, path] = pending.front();
      if (std::exchange(function->closed, true)) continue;
      if (!function->callees.empty()) tree.paths[path].self = function->self;
      for (const auto& [name, edge] : function->callees) {
        if (name.empty()) continue;
        const size_t callee = callee_of(tree, path, name);
        tree.paths[callee].weights = edge.weights;
        tree.paths[callee].calls = edge.calls;
        pending.emplace_back(&functions_[name], callee);
      }
    }
  }

  std::string root_;
  std::map<std::string, Function> functions_;
};

}  // namespace

std::vector<std::string> steady_names(const Profile& profile) {
  std::vector<std::string> names = profile.roles.stacks.names;
  for (const Pattern& racy : profile.roles.shape.racy_events) {
    for (std::string& name : names) {
      if (racy.matches_all_of(name)) name.clear();
    }
  }
  return names;
}

std::vector<std::uint32_t> source_lines(const Profile& profile) {
  // "work (w.py:12)", "w.py:work:12" and "work - w.rb:12", where the roles have taken that off the name.
  static const Pattern line_at_end(R"(:(\d{1,9})\)?$)");
  std::vector<std::uint32_t> lines;
  for (const CallGraph::Function& function : profile.document->calls.value().functions) {
    const bool is_whole = profile.roles.stacks.names[lines.size()] == function.name;
    const auto written = function.source_line == 0 && !is_whole ? line_at_end.groups(function.name) : std::nullopt;
    lines.push_back(written ? static_cast<std::uint32_t>(std::stoul(std::string(written->front())))
                            : function.source_line);
  }
  return lines;
}

CallTree tree_of_stacks(const CallGraph& graph, const TreeRequest& request) {
  constexpr size_t kOutside = CallTree::kOutside;
  CallTree tree;
  tree.paths.push_back({.weights = std::vector<Weight>(request.measures.size())});
  std::vector<size_t>& path_of = tree.path_of;
  std::vector<const std::string*> name_of_path{nullptr};
  for (const CallGraph::Node& node : graph.nodes) {
    const std::string& name = request.names[node.function];
    size_t path = node.parent != CallGraph::kNoParent ? path_of[node.parent] : request.root.empty() ? 0 : kOutside;
    if (path == kOutside && name == request.root) path = 0;
    const bool is_folded = request.folds_recursion && path != kOutside && path != 0 && *name_of_path[path] == name;
    if (path != kOutside && !name.empty() && !is_folded) {
      path = callee_of(tree, path, with_line(request, node.function));
      name_of_path.resize(tree.paths.size(), &name);
    }
    for (size_t i = 0; path != kOutside && i < request.measures.size(); ++i)
      tree.paths[path].weights[i] += graph.measures[request.measures[i]].self[path_of.size()];
    path_of.push_back(path);
  }
  for (size_t path = tree.paths.size(); path-- > 0;) {
    for (const auto& callee : tree.paths[path].callees)
      add_to(tree.paths[path].weights, tree.paths[callee.second].weights);
  }
  return tree;
}

CallTree call_tree_of(const CallGraph& graph, const TreeRequest& request) {
  if (graph.calls.empty()) return tree_of_stacks(graph, request);
  CallTree tree;
  tree.paths.push_back({.weights = std::vector<Weight>(request.measures.size())});
  CallUnfolder(graph, request).unfold(tree);
  return tree;
}

}  // namespace tracegold
