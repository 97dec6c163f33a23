// Folded stacks of any sampler, such as py-spy, perf or async-profiler, and those of Austin and heaptrack.
#include <algorithm>

#include "input/dialects/describe.hpp"
#include "input/dialects/stacks/frame_names.hpp"
#include "input/formats/stacks/austin_header.hpp"
#include "input/formats/stacks/folded_lines.hpp"
#include "model/stacks/call_graph_notes.hpp"

namespace tracegold::dialect {
namespace {

bool is_folded(const Profile& profile) { return profile.document->format == "folded"; }

bool has_note(const Profile& profile, std::string_view key) {
  return is_folded(profile) && profile.document->calls && find_note(*profile.document->calls, key) != nullptr;
}

void describe_as(Profile& profile, Counting counting) {
  name_functions(profile, function_in_frame);
  for (MeasureKind& kind : profile.roles.stacks.measures) kind.counting = counting;
  // What perf writes where it could not follow a stack.
  profile.roles.stacks.complete = std::ranges::count(profile.roles.stacks.names, "[unknown]") == 0;
}

// "file:function:line", below "P123;T0:456".
std::string function_in_austin_frame(std::string_view frame) {
  static const Pattern numbered(R"(P\d+|T(?:\d+:)?[[:xdigit:]]+)");
  static const Pattern located(R"(^.*?[^:]:([^:\\].*):-?\d+$)");
  if (numbered.matches_all_of(frame)) return "";
  const auto parts = located.groups(frame);
  return std::string(parts ? parts->front() : frame);
}

void describe_austin(Profile& profile) {
  static const Pattern nameless(R"(.*[^:]::-?\d+)");
  name_functions(profile, function_in_austin_frame);
  const std::vector<CallGraph::Function>& functions = profile.document->calls.value().functions;
  for (FunctionIndex i = 0; i < functions.size(); ++i) {
    if (nameless.matches_all_of(functions[i].name)) profile.roles.stacks.nameless.push_back(i);
  }
  profile.roles.stacks.complete = std::ranges::count(profile.roles.stacks.names, ":INVALID:") == 0;
}

}  // namespace

namespace austin {
Dialect entry() {
  return {.name = "austin",
          .recognise = [](const Profile& profile) { return certain_if(has_note(profile, AustinHeader::kLabel)); },
          .describe = describe_austin,
          .can_describe = is_folded};
}
}  // namespace austin

// It sees every allocation. Nothing in the file says whether the weights are allocations or bytes.
namespace heaptrack {
Dialect entry() {
  return {.name = "heaptrack",
          .recognise = [](const Profile& profile) { return likely_if(has_note(profile, kStacksEndWith)); },
          .describe = [](Profile& profile) { describe_as(profile, Counting::exact); },
          .can_describe = is_folded};
}
}  // namespace heaptrack

namespace folded {
Dialect entry() {
  return {.name = "folded",
          .recognise = [](const Profile& profile) { return likely_if(is_folded(profile)); },
          .describe = [](Profile& profile) { describe_as(profile, Counting::sampled); }};
}
}  // namespace folded

}  // namespace tracegold::dialect
