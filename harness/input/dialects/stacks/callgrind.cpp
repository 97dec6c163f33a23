// Files in the callgrind format: valgrind's own, yappi's, and those of other writers.
#include "input/dialects/describe.hpp"
#include "model/stacks/call_graph_notes.hpp"

namespace tracegold::dialect::callgrind {
namespace {

void describe(Profile& profile) {
  // Valgrind calls the deeper levels of a recursion "fib'2", and yappi writes "fib /src/w.py:14".
  static const Pattern level(R"('\d+$)");
  static const Pattern file_and_line(R"( .*:\d+$)");
  const CallGraph& graph = *profile.document->calls;
  StackRoles& stacks = profile.roles.stacks;
  const std::string* creator = find_note(graph, "creator");
  const bool by_yappi = creator != nullptr && *creator == "yappi";
  for (std::string& name : stacks.names) (by_yappi ? file_and_line : level).replace(name, "");
  if (!by_yappi) return;
  stacks.measures[0].unit = Unit::us;
  stacks.complete = false;  // a call's cost includes built-in functions, such as sleep, that the file leaves out
}

}  // namespace

Dialect entry() {
  return {.name = "callgrind",
          .recognise =
              [](const Profile& profile) {
                return certain_if(profile.document->format == "callgrind" && profile.document->calls);
              },
          .describe = describe};
}

}  // namespace tracegold::dialect::callgrind
