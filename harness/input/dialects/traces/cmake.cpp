// cmake --profiling-format=google-trace: begin and end events on the steady clock.
#include "input/dialects/describe.hpp"

namespace tracegold::dialect::cmake {
namespace {

Confidence recognise(const Profile& profile) {
  const bool has_script = has_label(
      profile, [](const Label& label) { return label.category == "script" && label.name == "cmake_minimum_required"; });
  return std::max(likely_if(has_script),
                  by_share_of_events(profile, [](const Label& label) { return label.category == "cmake"; }));
}

void describe(Profile& profile) {
  profile.roles.trace.clock = Clock::steady;
  profile.roles.shape.rewrites = {{Pattern(R"((/[^\s":]*/share/cmake[-\d.]*)/)"), "<cmake>"}};
}

}  // namespace

Dialect entry() { return {"cmake", recognise, describe, is_trace}; }

}  // namespace tracegold::dialect::cmake
