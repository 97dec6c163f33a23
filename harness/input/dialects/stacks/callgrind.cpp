// Files in the callgrind format: valgrind's own, yappi's, and those of other writers.
#include "base/text/strings.hpp"
#include "input/dialects/describe.hpp"
#include "model/stacks/call_graph_notes.hpp"

namespace tracegold::dialect::callgrind {
namespace {

// Valgrind adds the level of a recursion and the chain of callers, as in "fib'2'main". A Rust lifetime, as in
// "Parser<'a>::next", and the prime of "go'" belong to the name.
std::string without_context(const std::string& name) {
  static const Pattern before_context(R"(^(.*?(?:operator[<>&+,]+|[^<&+,:( ']))'[^'])");
  const auto groups = contains(name, "'") ? before_context.groups(name) : std::nullopt;
  return groups ? std::string(groups->front()) : name;
}

void describe(Profile& profile) {
  static const Pattern level(R"('\d+$)");
  // yappi writes "fib /src/w.py:14".
  static const Pattern file_and_line(R"( .*:\d+$)");
  const CallGraph& graph = *profile.document->calls;
  StackRoles& stacks = profile.roles.stacks;
  const std::string* creator = find_note(graph, "creator");
  const bool by_yappi = creator != nullptr && *creator == "yappi";
  const bool has_contexts = creator == nullptr || creator->starts_with("callgrind-");
  for (std::string& name : stacks.names) {
    (by_yappi ? file_and_line : level).replace(name, "");
    if (has_contexts) name = without_context(name);
  }
  if (find_note(graph, kDifference) != nullptr) {
    stacks.may_be_empty = true;
    profile.roles.assumptions.emplace_back("it is the difference of two profiles, so costs may be negative");
  }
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
