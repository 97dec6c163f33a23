// V8's sampler. Its format gives the clock and the session.
#include "input/dialects/describe.hpp"
#include "input/dialects/stacks/frame_names.hpp"

namespace tracegold::dialect::cpuprofile {
namespace {

void describe(Profile& profile) {
  name_functions(profile, function_in_v8_frame);
  profile.roles.shape.arrangement = Arrangement::counts;
  profile.roles.shape.unstable = "it is sampled, so functions come and go";
}

}  // namespace

Dialect entry() {
  return {"cpuprofile",
          [](const Profile& profile) { return certain_if(profile.document->format.ends_with("cpuprofile")); },
          describe};
}

}  // namespace tracegold::dialect::cpuprofile
