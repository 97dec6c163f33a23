// The samples that `perf script` prints. Its format gives the measures.
#include "input/dialects/describe.hpp"
#include "input/dialects/stacks/frame_names.hpp"

namespace tracegold::dialect::perf_script {
namespace {

void describe(Profile& profile) {
  name_by_binary(profile, [](std::string_view name) { return name == "[unknown]" || name.starts_with("0x"); });
  // A sample in a function's prologue, or in code without frame pointers, lacks a caller.
  profile.roles.stacks.complete = false;
}

}  // namespace

Dialect entry() {
  return {.name = "perf-script",
          .recognise = [](const Profile& profile) { return certain_if(has_stacks_of(profile, "perf-script")); },
          .describe = describe};
}

}  // namespace tracegold::dialect::perf_script
