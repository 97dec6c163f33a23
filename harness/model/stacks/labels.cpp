#include "model/stacks/labels.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/text/quoting.hpp"
#include "base/text/strings.hpp"

namespace tracegold {

const std::string* value_of_label(const std::vector<StackLabel>& labels, std::string_view key) {
  const auto found = std::ranges::find(labels, key, &StackLabel::key);
  return found != labels.end() ? &found->value : nullptr;
}

bool has_stack_label(const std::vector<StackLabel>& labels, const StackLabel& wanted) {
  return std::ranges::any_of(labels, [&](const StackLabel& label) {
    return label.key == wanted.key && (wanted.value == kAnyValue || label.value == wanted.value);
  });
}

std::string hint_at_label(const CallGraph& graph, const StackLabel& wanted) {
  constexpr size_t kLongestList = 200;
  std::set<std::string> keys;
  std::set<std::string> values;
  for (const std::vector<StackLabel>& labels : graph.label_sets) {
    for (const StackLabel& label : labels) {
      keys.insert(label.key);
      if (label.key == wanted.key) values.insert(label.value);
    }
  }
  const auto listed = [](const std::set<std::string>& words) {
    std::vector<std::string> quoted;
    quoted.reserve(words.size());
    for (const std::string& word : words) quoted.push_back(in_quotes(word));
    return abridge(join(quoted, ", "), kLongestList);
  };
  if (keys.empty()) return "No sample has any label.";
  if (values.empty())
    return fmt::format("No sample has the label {}. There are: {}.", in_quotes(wanted.key), listed(keys));
  return fmt::format("The label {} is never {}. Its values: {}.", in_quotes(wanted.key), in_quotes(wanted.value),
                     listed(values));
}

}  // namespace tracegold
