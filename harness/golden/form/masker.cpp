#include "golden/form/masker.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/findings/interruption.hpp"
#include "base/text/quoting.hpp"
#include "base/text/strings.hpp"
#include "base/text/suggestion.hpp"

namespace tracegold {
namespace {

// The last step of a selector that is no wildcard.
std::string last_name_in(std::string_view selector) {
  std::string name;
  for (const std::string_view step : split(selector, '/')) {
    if (step != "*" && step != "**") name = step;
  }
  return name;
}

}  // namespace

bool Masker::hides(std::span<const std::string> path) {
  bool hidden = false;
  for (const Selector& selector : leeway_.masks) {
    if (!selector.matches(path)) continue;
    applied_.insert(&selector);
    hidden = true;
  }
  return hidden;
}

const KeyRule* Masker::key_of_list(std::span<const std::string> path, const Value& item) {
  const KeyRule* key = key_for(leeway_, path, item);
  if (key != nullptr) applied_.insert(&key->statement);
  return key;
}

void Masker::note_tolerances(std::span<const std::string> path) {
  for (const ToleranceRule& rule : leeway_.tolerances) {
    if (rule.selector.matches(path)) applied_.insert(&rule.selector);
  }
}

std::string Masker::masked(std::string_view written) {
  stop_if_interrupted();
  std::string text = rewritten(leeway_.rewrites, written);
  if (leeway_.text_masks.empty()) return text;
  // One character stands in for the mark meanwhile, so that no pattern matches inside it when a golden is masked again.
  constexpr std::string_view kStandIn = "\uE000";
  text = replace_all(text, kMasked, kStandIn);
  for (const PatternRule& rule : leeway_.text_masks) {
    if (rule.pattern.replace(text, kStandIn)) applied_.insert(&rule.statement);
  }
  return replace_all(text, kStandIn, kMasked);
}

void Masker::mask(Value& value, Path& path) {
  value.key = rewritten(leeway_.rewrites, value.key);
  note_tolerances(path);
  if (hides(path)) {
    value = {Kind::string, kMasked, std::move(value.key), value.line};
    return;
  }
  if (value.kind == Kind::string) value.text = masked(value.text);
  if (value.kind == Kind::array && !value.items.empty()) key_of_list(path, value.items[0]);
  for (size_t i = 0; i < value.items.size(); ++i) {
    path.push_back(step_to(value, i));
    mask(value.items[i], path);
    path.pop_back();
  }
}

void Masker::mask_table(Table& table) {
  if (const KeyRule* key = key_for(leeway_, table)) applied_.insert(&key->statement);
  for (size_t column = 0; column < table.columns.size(); ++column) {
    table.columns[column].header = rewritten(leeway_.rewrites, table.columns[column].header);
    const Path path{table.columns[column].header};
    const bool hidden = hides(path);
    note_tolerances(path);
    if (!hidden && leeway_.rewrites.empty() && leeway_.text_masks.empty()) continue;
    for (Row& row : table.rows) {
      Cell& cell = row.cells[column];
      if (hidden) {
        cell = {kMasked};
      } else if (!cell.is_number && !make_cell(cell.text).is_number) {
        // A name that looks like a number is left too, since it is a number when its golden is read.
        cell.text = masked(cell.text);
      }
    }
  }
}

void Masker::mask(Text& text) {
  for (Table& table : text.tables) mask_table(table);
  for (TextLine& line : text.lines) {
    if (const auto parts = split_label(line.text)) {
      const Path path{std::string(parts->label)};
      note_tolerances(path);
      if (hides(path)) line.text = fmt::format("{}: {}", path[0], kMasked);
    }
    line.text = masked(line.text);
  }
}

std::vector<Unused> Masker::unused() const {
  std::vector<Unused> unused;
  const auto check = [&](const Statement& statement, std::string_view kind, bool is_name) {
    if (!applied_.contains(&statement)) unused.push_back({statement, kind, is_name});
  };
  for (const Selector& selector : leeway_.masks) check(selector, "mask", true);
  for (const ToleranceRule& rule : leeway_.tolerances) check(rule.selector, "tolerance", true);
  for (const KeyRule& rule : leeway_.keys) check(rule.statement, "key", true);
  for (const PatternRule& rule : leeway_.text_masks) check(rule.statement, "text mask", false);
  return unused;
}

Findings report_unused(const std::vector<Unused>& unused, const std::vector<std::string>& names) {
  Findings findings;
  for (const auto& [statement, kind, is_name] : unused) {
    const std::string last_step(split(statement.text(), '/').back());
    const bool exists = std::ranges::count(names, last_step) > 0;
    findings.push_back(error_stated_at(
        statement.line(), Rule::case_selector,
        fmt::format("The {} {} matches nothing in the output.{}", kind, in_quotes(statement.text()),
                    is_name && (!exists || last_step != statement.text()) ? suggest(last_step, names) : "")));
    findings.back().key = is_name ? last_name_in(statement.text()) : std::string(kMasked);
  }
  return findings;
}

}  // namespace tracegold
