// node --trace-event-categories: complete, begin and end, async and instant events on the steady clock.
#include "dialects/describe.hpp"

namespace tracegold::dialect {
namespace {

bool recognise(const Profile& profile) {
  return has_label(profile, [](const Label& label) {
    return label.category.starts_with("node,") || (label.category == "__metadata" && label.name == "node");
  });
}

void describe(Profile& profile) {
  profile.trace_roles.clock = Clock::steady;
  profile.trace_roles.order = FileOrder::parents_first;
  profile.shape_roles.racy_events = {Pattern(R"(V8\.GC.*|M(?:in|aj)orGC)")};
}

}  // namespace

Dialect node() { return {"node", recognise, describe, is_trace}; }

}  // namespace tracegold::dialect
