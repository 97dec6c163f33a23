// V8's sampling heap profiler. Its format gives the unit.
#include "input/dialects/describe.hpp"
#include "input/dialects/stacks/frame_names.hpp"

namespace tracegold::dialect::heapprofile {

Dialect entry() {
  return {.name = "heapprofile",
          .recognise = [](const Profile& profile) { return certain_if(profile.document->format == "heapprofile"); },
          .describe = [](Profile& profile) { name_functions(profile, function_in_v8_frame); }};
}

}  // namespace tracegold::dialect::heapprofile
