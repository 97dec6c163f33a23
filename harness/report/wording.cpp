#include "report/wording.hpp"

#include <fmt/format.h>

#include <array>

#include "base/text/contrast.hpp"
#include "base/text/quoting.hpp"
#include "base/text/strings.hpp"
#include "model/context.hpp"

namespace tracegold {

std::string spell_place(const Finding& finding) {
  std::string place = finding.file;
  if (finding.place.line > 0) place += fmt::format(":{}", finding.place.line);
  if (!finding.place.path.empty()) place.append("  ").append(finding.place.path);
  return place;
}

std::string spell(const EventContext& context) {
  std::string text =
      fmt::format("{} {} on {}", in_quotes(context.event), context.in_golden ? "was" : "is", context.track);
  if (!context.inside.empty()) text += ", in " + spell_enclosing(context);
  if (!context.previous.empty()) text += ", after " + in_quotes_against(context.previous, context.event);
  if (!context.next.empty())
    text += (context.previous.empty() ? ", before " : " and before ") + in_quotes_against(context.next, context.event);
  return replace_all(text, "\n", "\\n") + ".";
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
