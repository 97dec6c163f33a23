// What any profiler exports for speedscope. The format gives the units, and how the weights were taken.
#include <fmt/format.h>

#include "base/text/quoting.hpp"
#include "input/dialects/describe.hpp"
#include "input/dialects/stacks/frame_names.hpp"

namespace tracegold::dialect::speedscope {
namespace {

// py-spy's endValue is no reading of a clock but the number of samples times their period.
void check_py_spy_ends(Profile& profile) {
  const CallGraph& graph = *profile.document->calls;
  const MeasureKind& kind = graph.measures[0].kind;
  if (kind.period == Weight{} || !graph.duration || has_error(profile.document->faults)) return;
  const std::vector<Value>& threads = member(*profile.document->tree, "profiles").items;
  Instances short_of_end;
  for (size_t i = 0; i < threads.size(); ++i) {
    const Value& end = member(threads[i], "endValue");
    const size_t samples = member(threads[i], "samples").items.size();
    // More than the end is stack.session.
    if (approximately(parse_weight(end.text).value_or(Weight{})) <=
        approximately(kind.period) * static_cast<double>(samples + 1))
      continue;
    short_of_end.add([&] {
      return Example{{fmt::format("/profiles/{}/endValue", i), end.line},
                     fmt::format("The end is {}, but the profile has {} of {}.", abridge(end.text, 40),
                                 counted(samples, "sample"), to_string(kind.period))};
    });
  }
  short_of_end.report(
      profile.roles.faults, Rule::stack_total, Severity::error,
      fmt::format("The weights do not add up to the endValue of {}.", counted(short_of_end.count(), "profile")),
      "Look for samples that are lost, or weights of another period.");
}

void describe(Profile& profile) {
  name_functions(profile, function_in_frame);
  if (member(*profile.document->tree, "exporter").text.starts_with("py-spy")) check_py_spy_ends(profile);
}

}  // namespace

Dialect entry() {
  return {.name = "speedscope",
          .recognise = [](const Profile& profile) { return certain_if(profile.document->format == "speedscope"); },
          .describe = describe};
}

}  // namespace tracegold::dialect::speedscope
