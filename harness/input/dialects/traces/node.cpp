// node --trace-event-categories: complete, begin and end, async and instant events on the steady clock.
#include "input/dialects/describe.hpp"

namespace tracegold::dialect::node {
namespace {

Confidence recognise(const Profile& profile) {
  const bool says_so =
      has_label(profile, [](const Label& label) { return label.category == "__metadata" && label.name == "node"; });
  return std::max(certain_if(says_so),
                  by_share_of_events(profile, [](const Label& label) { return label.category.starts_with("node,"); }));
}

void describe(Profile& profile) {
  profile.roles.trace.clock = Clock::steady;
  profile.roles.trace.order = FileOrder::parents_first;
  vary_keys(profile, kRenumbered, {"id"});
  profile.roles.shape.racy_events = {Pattern(R"(V8\.GC.*|M(?:in|aj)orGC)")};
}

}  // namespace

Dialect entry() { return {"node", recognise, describe, is_trace}; }

}  // namespace tracegold::dialect::node
