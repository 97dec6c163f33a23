// JSON and text of no known profiler. Plain headers and keys give the roles.
#include <algorithm>

#include "input/dialects/describe.hpp"
#include "input/dialects/guess/json_guess.hpp"
#include "input/dialects/guess/view_guess.hpp"

namespace tracegold::dialect::plain {
namespace {

std::vector<Total> figures_below(const Profile& profile, size_t table) {
  constexpr size_t kMostFooters = 10;
  std::vector<Total> figures;
  auto line = std::ranges::lower_bound(profile.document->text.lines, table + 1, {}, &TextLine::tables_above);
  for (size_t seen = 0; line != profile.document->text.lines.end() && seen < kMostFooters; ++line, ++seen) {
    const auto parts = split_label(line->text);
    if (!parts) continue;
    if (const auto figure = footer_figure(profile, table, parts->label)) figures.push_back(*figure);
  }
  return figures;
}

void describe(Profile& profile) {
  if (profile.document->tree) return guess_json_tables(profile);
  for (const size_t table : tables_with(profile, {})) guess_views(profile, table, figures_below(profile, table));
}

}  // namespace

Dialect entry() {
  const auto recognise = [](const Profile& profile) {
    return is_trace(profile) ? Confidence::none : Confidence::fallback;
  };
  return {.name = "plain", .recognise = recognise, .describe = describe, .knows = Knows::nothing};
}

}  // namespace tracegold::dialect::plain
