#include "cli/selection.hpp"

#include "cli/delivery.hpp"
#include "cli/settings.hpp"

namespace tracegold {

Selection selection_from(const Options& options, const Suite& suite) {
  Selection selection{cases_from(options, suite)};
  if (!options.from) return selection;
  if (options.from->empty()) wrong_usage("--from takes a folder, but its name is empty.");
  selection.artifacts = find_artifacts(suite, *options.from, selection.names, options.words);
  std::erase_if(selection.names, [&](const std::string& name) { return !selection.artifacts.by_case.contains(name); });
  return selection;
}

const Artifact* artifact_for(const Selection& selection, const std::string& name) {
  const auto found = selection.artifacts.by_case.find(name);
  return found == selection.artifacts.by_case.end() ? nullptr : &found->second;
}

void tell_passed_over(const Options& options, const Selection& selection, std::vector<Result>& results) {
  if (options.from)
    add_aside(options, {.name = *options.from, .notes = selection.artifacts.notes, .is_aside = true}, results);
}

}  // namespace tracegold
