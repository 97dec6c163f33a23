// stack.name: a frame has an empty name, so that viewers show nothing and unrelated functions become one.
#include <fmt/format.h>

#include <algorithm>

#include "base/text/quoting.hpp"
#include "checks/rule.hpp"
#include "checks/stack/stack_weights.hpp"

namespace tracegold {
namespace {

// A dialect that gives such a frame a name knows what it is.
std::vector<bool> find_nameless(const Profile& profile) {
  static const Pattern only_place(R"(\([^()]*\.\w+:\d+\))");
  std::vector<bool> nameless;
  for (const CallGraph::Function& function : profile.document->calls.value().functions) {
    const std::string& name = profile.roles.stacks.names[nameless.size()];
    nameless.push_back(name == function.name &&
                       (name.empty() || (name.starts_with('(') && only_place.matches_all_of(name))));
  }
  for (const FunctionIndex function : profile.roles.stacks.nameless) nameless[function] = true;
  return nameless;
}

std::string describe_nameless(const Profile& profile, const CallGraph::Node& node) {
  const CallGraph::Function& function = profile.document->calls.value().functions[node.function];
  const std::string& place = function.name.empty() ? function.file : function.name;
  return fmt::format("A frame{}{} has no name.", place.empty() ? "" : " at " + in_quotes(place),
                     node.parent == CallGraph::kNoParent ? "" : " below " + spell_stack(profile, node.parent));
}

}  // namespace

void check_stack_name(const Profile& profile, const RuleContext& /*context*/, Verdict& verdict) {
  if (!profile.document->calls) return;
  const CallGraph& graph = *profile.document->calls;
  const std::vector<bool> nameless = find_nameless(profile);
  count_looked_at(verdict, Rule::stack_name, nameless.size());
  if (std::ranges::count(nameless, true) == 0) return;
  // A lone root without a name or a file stands for the samples that have no stack.
  std::vector<bool> is_joined(graph.nodes.size());
  for (NodeIndex i = 0; i < graph.nodes.size(); ++i) {
    if (const NodeIndex parent = graph.nodes[i].parent; parent != CallGraph::kNoParent)
      is_joined[i] = is_joined[parent] = true;
  }
  for (const CallGraph::Call& call : graph.calls) is_joined[call.caller] = is_joined[call.callee] = true;
  Instances found;
  for (NodeIndex i = 0; i < graph.nodes.size(); ++i) {
    const CallGraph::Node& node = graph.nodes[i];
    const CallGraph::Function& function = graph.functions[node.function];
    if (nameless[node.function] && (is_joined[i] || !function.name.empty() || !function.file.empty()))
      found.add([&] { return Example{{"", node.line}, describe_nameless(profile, node)}; });
  }
  found.report(verdict.findings, Rule::stack_name,
               profile.roles.stacks.nameless.empty() ? Severity::warning : Severity::error,
               fmt::format("A frame has an empty name, in {}.", counted(found.count(), "place")),
               "Look for a name that could not be decoded, such as one that is not ASCII.");
}

}  // namespace tracegold
