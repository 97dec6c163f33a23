// Valgrind's heap profilers, Massif and DHAT, and others that write their formats.
#include "base/text/strings.hpp"
#include "input/dialects/describe.hpp"
#include "input/dialects/stacks/frame_names.hpp"

namespace tracegold::dialect {
namespace {

void describe_valgrind_heap(Profile& profile) {
  name_by_binary(profile, [](std::string_view name) { return name == "???"; });
  StackRoles& stacks = profile.roles.stacks;
  const std::vector<CallGraph::Function>& functions = profile.document->calls.value().functions;
  // Valgrind leaves out its own malloc only where it was installed with debug information.
  for (size_t i = 0; i < functions.size(); ++i) {
    if (contains(functions[i].file, "vgpreload_") || functions[i].file.starts_with("vg_replace_")) stacks.names[i] = "";
    if (functions[i].name == "[root]") stacks.names[i] = "";
  }
  stacks.complete = false;     // they are cut at a depth, and at Massif's threshold
  stacks.may_be_empty = true;  // a program need not allocate
}

}  // namespace

namespace massif {
Dialect entry() {
  return {.name = "massif",
          .recognise = [](const Profile& profile) { return certain_if(has_stacks_of(profile, "massif")); },
          .describe = describe_valgrind_heap};
}
}  // namespace massif

namespace dhat {
Dialect entry() {
  return {.name = "dhat",
          .recognise = [](const Profile& profile) { return certain_if(has_stacks_of(profile, "dhat")); },
          .describe = describe_valgrind_heap};
}
}  // namespace dhat

}  // namespace tracegold::dialect
