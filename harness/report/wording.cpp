#include "report/wording.hpp"

#include <fmt/format.h>

#include <array>

namespace tracegold {

std::string spell_place(const Finding& finding) {
  std::string place = finding.file;
  if (finding.place.line > 0) place += fmt::format(":{}", finding.place.line);
  if (!finding.place.path.empty()) place.append("  ").append(finding.place.path);
  return place;
}

std::string_view spell(Severity severity) { return severity == Severity::error ? "error" : "warning"; }

std::string spell(const Change& change) {
  return fmt::format("{}{} {}", change.made ? "" : "would be ", change.kind, change.path);
}

std::string_view word_for_tried(Reaction reaction) {
  constexpr std::array<std::string_view, 5> kWords{"pass", "FAIL", "pinned", "not reached", "BROKEN"};
  return kWords.at(static_cast<size_t>(reaction));
}

std::string_view word_for_untried(const Result& result) {
  return status_of(result) == Status::skipped ? "skipped" : "not run";
}

}  // namespace tracegold
