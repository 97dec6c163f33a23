#include "golden/form/leeway.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace tracegold {
namespace {

// As a glob matches: on a mismatch, the latest ** takes one more step.
bool steps_match(std::span<const std::string> pattern, std::span<const std::string> path) {
  size_t at = 0;
  std::optional<std::pair<size_t, size_t>> retry;
  for (size_t step = 0; step < path.size();) {
    if (at < pattern.size() && pattern[at] == "**") {
      retry = {++at, step};
    } else if (at < pattern.size() && (pattern[at] == "*" || pattern[at] == path[step])) {
      ++at;
      ++step;
    } else if (retry) {
      at = retry->first;
      step = ++retry->second;
    } else {
      return false;
    }
  }
  return std::ranges::all_of(pattern.subspan(at), [](const std::string& step) { return step == "**"; });
}

}  // namespace

Selector::Selector(std::string text, std::uint32_t line) : Statement(std::move(text), line) {
  steps_ = this->text().starts_with('/') ? pointer_steps(this->text()) : Path{"**", this->text()};
}

bool Selector::matches(std::span<const std::string> path) const { return steps_match(steps_, path); }

void add_ignored(Leeway& leeway, PatternRule rule) {
  if (rule.statement.text().starts_with(kOfKeys)) {
    leeway.ignored_keys.emplace_back(rule.statement.text().substr(kOfKeys.size()));
  } else {
    leeway.ignored.push_back(std::move(rule));
  }
}

bool is_empty(const Leeway& leeway) {
  return leeway.masks.empty() && leeway.text_masks.empty() && leeway.tolerances.empty() && leeway.keys.empty() &&
         leeway.rewrites.empty();
}

const ToleranceRule* tolerance_at(const Leeway& leeway, std::span<const std::string> path) {
  const ToleranceRule* last = nullptr;
  for (const ToleranceRule& rule : leeway.tolerances) {
    if (rule.selector.matches(path)) last = &rule;
  }
  return last;
}

const KeyRule* key_for(const Leeway& leeway, std::span<const std::string> path, const Value& first_item) {
  const auto has = [&](const std::string& field) { return find(fields_of(first_item), field) != nullptr; };
  const auto found = std::ranges::find_if(leeway.keys, [&](const KeyRule& rule) {
    return (!rule.at || rule.at->matches(path)) && std::ranges::all_of(rule.fields, has);
  });
  return found == leeway.keys.end() ? nullptr : &*found;
}

const KeyRule* key_for(const Leeway& leeway, const Table& table) {
  const auto has = [&](const std::string& field) { return find_column(table, field).has_value(); };
  const auto found = std::ranges::find_if(
      leeway.keys, [&](const KeyRule& rule) { return !rule.at && std::ranges::all_of(rule.fields, has); });
  return found == leeway.keys.end() ? nullptr : &*found;
}

}  // namespace tracegold
