#include "judge/substance.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>

#include "base/text/quoting.hpp"
#include "base/text/strings.hpp"

namespace tracegold {
namespace {

// In a flat report, a quarter or more of the numbers are durations. In a Firefox profile, 3 of thousands are known as
// such.
constexpr size_t kMostNumbersPerDuration = 10;

// These look at one value at a time, and need to know next to nothing about it.
bool looks_at_lone_values(const std::string& id) {
  constexpr std::array kRules{Rule::number_non_finite, Rule::number_sentinel, Rule::number_float32,
                              Rule::time_negative,     Rule::idle_row,        Rule::trace_empty};
  return std::ranges::count(kRules, id, id_of) > 0;
}

size_t count_numbers(const Value& value) {
  size_t numbers = value.kind == Kind::number ? 1 : 0;
  for (const Value& item : value.items) numbers += count_numbers(item);
  return numbers;
}

size_t count_numbers(const Document& document) {
  size_t numbers = document.tree ? count_numbers(*document.tree) : 0;
  for (const Table& table : document.text.tables) {
    for (const Row& row : table.rows)
      numbers += static_cast<size_t>(std::ranges::count_if(row.cells, [](const Cell& cell) { return cell.is_number; }));
  }
  for (const TextLine& line : document.text.lines) {
    for (const std::string_view word : split_words(line.text))
      numbers += std::isdigit(static_cast<unsigned char>(word.front())) != 0 ? 1 : 0;
  }
  return numbers;
}

constexpr std::string_view kHowToCheckMore =
    R"(In a case, give the output "golden": "exact", or say what a column means, as in )"
    R"("roles": {"tables": [{"columns": {"ITS HEADER": "time us"}}]}.)";

}  // namespace

std::optional<Finding> lack_of_substance(const Profile& profile, const Coverage& coverage) {
  const auto lack = [](std::string_view what) {
    return error(Rule::check_nothing, {}, fmt::format("{}\n{}", what, kHowToCheckMore));
  };
  if (profile.trace && !profile.document->calls &&
      std::ranges::none_of(profile.trace->events,
                           [](const Event& event) { return event.timed && event.kind != EventKind::metadata; }) &&
      std::ranges::all_of(coverage, looks_at_lone_values, &Coverage::value_type::first))
    return lack("No event with a time was read from this trace, so nothing in it could be checked.");
  if (coverage.empty()) {
    return lack(
        "Nothing but the syntax could be checked: the file has no trace, and no column or key whose meaning is plain.");
  }
  if (profile.roles.knows != Knows::nothing ||
      !std::ranges::all_of(coverage, looks_at_lone_values, &Coverage::value_type::first))
    return std::nullopt;
  const auto looked_at = coverage.find(id_of(Rule::time_negative));
  if (looked_at == coverage.end())
    return lack("Next to nothing could be checked: no number is known to be a duration, or to follow from others.");
  const size_t numbers = count_numbers(*profile.document);
  if (looked_at->second * kMostNumbersPerDuration >= numbers) return std::nullopt;
  return lack(fmt::format("Next to nothing could be checked: of {}, only {}, and none that must follow from others.",
                          counted(numbers, "number"), counted(looked_at->second, "duration")));
}

Findings refuse_if_unchecked(const Output& output, const Inspected& inspected, const Form* form) {
  const auto refusal = [&](std::string message) {
    const std::uint32_t line = output.expectations.empty() ? output.line : line_of(output.expectations[0]);
    return Findings{error_stated_at(line, Rule::case_nothing, std::move(message))};
  };
  if (!inspected.profile) {
    if (output.expectations.empty() && output.round_trips.empty() && !output.queried) return {};
    return refusal(
        "This output could not be read, so what the case expects of it was not checked. Remove that while the fault is "
        "pinned.");
  }
  const Coverage& coverage = inspected.inspection.coverage;
  const bool is_put_to_test = !output.must_flag.empty() || std::ranges::any_of(output.expectations, can_fail) ||
                              coverage.contains("expect") || coverage.contains("query") || coverage.contains("truth") ||
                              coverage.contains(id_of(Rule::number_roundtrip));
  if (is_put_to_test) return {};
  if (form != nullptr) {
    if (has_error(form->misfits) || !is_masked_away(*form, output.leeway)) return {};
    return refusal(
        "The masks leave no value of this output, so its golden would check nothing. Mask only what varies.");
  }
  if (!output.expectations.empty())
    return refusal(R"("at_least": 0 holds of any output, and this one has no golden. Expect something that can fail.)");
  if (!lack_of_substance(*inspected.profile, coverage)) return {};
  return refusal(
      "Little more than the syntax of this output would be checked. Give it a golden, expectations or roles.");
}

}  // namespace tracegold
