// The statistics that cProfile and others save for pstats.
#include "input/dialects/describe.hpp"
#include "input/dialects/stacks/frame_names.hpp"

namespace tracegold::dialect::pstats {

// Of two functions with the same file, line and name, cProfile keeps one, so the calls to the other are lost.
Dialect entry() {
  return {.name = "pstats",
          .recognise = [](const Profile& profile) { return certain_if(has_stacks_of(profile, "pstats")); },
          .describe = [](Profile& profile) { profile.roles.stacks.complete = false; }};
}

}  // namespace tracegold::dialect::pstats
