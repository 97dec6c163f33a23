// A pprof profile, as Go and many others write it. Its format gives the measures and the session.
#include <fmt/format.h>

#include "input/dialects/describe.hpp"

namespace tracegold::dialect::pprof {
namespace {

void describe(Profile& profile) {
  const CallGraph& graph = *profile.document->calls;
  // An address varies between runs, so code without symbols goes by its binary, as in pprof's own reports.
  for (size_t i = 0; i < graph.functions.size(); ++i) {
    const CallGraph::Function& function = graph.functions[i];
    if (!function.name.starts_with("0x")) continue;
    profile.roles.stacks.names[i] =
        function.file.empty() ? "<unknown>" : fmt::format("[{}]", function.file.substr(function.file.rfind('/') + 1));
  }
  // Go puts this frame on top of whatever it interrupts, the more often the busier the machine is.
  profile.roles.shape.racy_events.emplace_back(R"(runtime\.asyncPreempt2?)");
  // Go's mutex and block profiles.
  profile.roles.stacks.may_be_empty = graph.measures[0].name == "contentions";
  if (graph.measures[0].kind.may_be_signed)
    profile.roles.assumptions.emplace_back("it is the difference of two profiles, so values may be negative");
}

}  // namespace

Dialect entry() {
  return {
      .name = "pprof",
      .recognise =
          [](const Profile& profile) {
            return certain_if(is_one_of(profile.document->format, {"pprof", "gperftools"}) && profile.document->calls);
          },
      .describe = describe};
}

}  // namespace tracegold::dialect::pprof
