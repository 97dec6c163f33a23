#include "checks/expect/sample_choice.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text/quoting.hpp"
#include "base/text/strings.hpp"
#include "base/text/suggestion.hpp"
#include "model/stacks/labels.hpp"

namespace tracegold {
namespace {

bool has_chosen_label(const std::vector<StackLabel>& labels, const SampleChoice::Label& wanted) {
  return has_stack_label(labels, {wanted.key, wanted.value.name}) ||
         std::ranges::any_of(labels, [&](const StackLabel& label) {
           return label.key == wanted.key && is_named(wanted.value, label.value);
         });
}

std::string whole_stack(const Profile& profile, NodeIndex node) { return join(stack_down_to(profile, node), ";"); }

// Only nodes that weigh something are spelled out, so that one deep stack costs no more than its length.
void keep_chosen_nodes(const Profile& profile, const SampleChoice& choice, std::vector<bool>& chosen) {
  const CallGraph& graph = profile.document->calls.value();
  const std::vector<bool> below = choice.frame ? at_or_below(graph, frames_named(profile, *choice.frame)) : chosen;
  for (NodeIndex node = 0; node < chosen.size(); ++node)
    chosen[node] =
        chosen[node] && below[node] && (!choice.stack || is_named(*choice.stack, whole_stack(profile, node)));
}

std::string hint_at_stack(const Profile& profile, const FrameName& stack) {
  const CallGraph& graph = profile.document->calls.value();
  const std::deque<Weight>& self = graph.measures[graph.main_measure].self;
  for (NodeIndex node = 0; node < self.size(); ++node) {
    if (self[node] != Weight{} && is_named(stack, whole_stack(profile, node))) return "";
  }
  if (self.empty()) return "";
  const auto heaviest = static_cast<NodeIndex>(std::ranges::max_element(self) - self.begin());
  return fmt::format("\nNo stack is {} from end to end. The heaviest is {}.", in_quotes(stack.name),
                     in_quotes(whole_stack(profile, heaviest)));
}

}  // namespace

bool is_named(const FrameName& wanted, const std::string& name) {
  return !name.empty() && (name == wanted.name || (wanted.pattern && wanted.pattern->matches_all_of(name)));
}

FrameSet frames_named(const Profile& profile, const FrameName& function) {
  FrameSet selected;
  for (const std::string& known : profile.roles.stacks.names) selected.push_back(is_named(function, known));
  return selected;
}

Weight weight_of_choice(const Profile& profile, size_t measure, const SampleChoice& choice,
                        const SampleChoice& within) {
  const CallGraph& graph = profile.document->calls.value();
  if (!graph.calls.empty() && choice.frame)
    return inclusive_weight(graph, measure, frames_named(profile, *choice.frame));
  const CallGraph::Measure& weights = graph.measures[measure];
  std::vector<bool> chosen;
  for (const Weight self : weights.self) chosen.push_back(self != Weight{});
  for (const CallGraph::Part& part : graph.parts) chosen[part.node] = true;  // the parts of a difference may cancel
  keep_chosen_nodes(profile, choice, chosen);
  keep_chosen_nodes(profile, within, chosen);
  Weight sum;
  if (choice.labels.empty() && within.labels.empty()) {
    for (size_t node = 0; node < chosen.size(); ++node) sum += chosen[node] ? weights.self[node] : Weight{};
    return sum;
  }
  std::vector<bool> fits;
  for (const std::vector<StackLabel>& labels : graph.label_sets) {
    const auto is_there = [&](const SampleChoice::Label& wanted) { return has_chosen_label(labels, wanted); };
    fits.push_back(std::ranges::all_of(choice.labels, is_there) && std::ranges::all_of(within.labels, is_there));
  }
  for (size_t i = 0; i < graph.parts.size(); ++i) {
    if (chosen[graph.parts[i].node] && fits[graph.parts[i].labels]) sum += weights.of_parts[i];
  }
  return sum;
}

std::string spell_choice(const SampleChoice& choice) {
  std::vector<std::string> stacks;
  if (choice.frame) stacks.push_back(in_quotes(choice.frame->name));
  if (choice.stack) stacks.push_back("the stack " + in_quotes(choice.stack->name));
  std::vector<std::string> labels;
  for (const SampleChoice::Label& label : choice.labels)
    labels.push_back(fmt::format("{} {}", abridge(label.key), in_quotes(label.value.name)));
  if (labels.empty()) return stacks.empty() ? "the profile" : join(stacks, " in ");
  return fmt::format("{} with {}", stacks.empty() ? "the work" : join(stacks, " in "), join(labels, " and "));
}

std::string hint_at_choice(const Profile& profile, const SampleChoice& choice) {
  const CallGraph& graph = profile.document->calls.value();
  std::string hints;
  if (choice.frame && std::ranges::count(frames_named(profile, *choice.frame), true) == 0) {
    hints += fmt::format("\nThe profile has no function {}.{}", in_quotes(choice.frame->name),
                         suggest(choice.frame->name, profile.roles.stacks.names));
  }
  if (choice.stack) hints += hint_at_stack(profile, *choice.stack);
  for (const SampleChoice::Label& wanted : choice.labels) {
    if (std::ranges::none_of(graph.label_sets, [&](const auto& labels) { return has_chosen_label(labels, wanted); }))
      hints += "\n" + hint_at_label(graph, {wanted.key, wanted.value.name});
  }
  return hints;
}

}  // namespace tracegold
