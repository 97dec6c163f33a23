// cmake --profiling-format=google-trace: begin and end events on the steady clock.
#include "dialects/describe.hpp"

namespace tracegold::dialect {
namespace {

bool recognise(const Profile& profile) {
  return has_label(profile, [](const Label& label) {
    return label.category == "cmake" || (label.category == "script" && label.name == "cmake_minimum_required");
  });
}

void describe(Profile& profile) {
  profile.trace_roles.clock = Clock::steady;
  profile.shape_roles.rewrites = {{Pattern(R"((/[^\s":]*/share/cmake[-\d.]*)/)"), "<cmake>"}};
}

}  // namespace

Dialect cmake() { return {"cmake", recognise, describe, is_trace}; }

}  // namespace tracegold::dialect
