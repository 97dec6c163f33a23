// R's sampler. Its format says all that is known.
#include "input/dialects/describe.hpp"
#include "input/dialects/stacks/frame_names.hpp"

namespace tracegold::dialect::rprof {

Dialect entry() {
  return {.name = "rprof",
          .recognise = [](const Profile& profile) { return certain_if(has_stacks_of(profile, "rprof")); },
          .describe = [](Profile& /*profile*/) {}};
}

}  // namespace tracegold::dialect::rprof
