#include "golden/diff/differences.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "base/text/contrast.hpp"
#include "base/text/quoting.hpp"
#include "base/text/strings.hpp"
#include "model/trace/trace.hpp"

namespace tracegold {
namespace {

Tolerance in_unit(const ToleranceRule& rule, Unit unit) {
  Tolerance tolerance = rule.tolerance;
  if (!tolerance.absolute || rule.absolute_unit == Unit::none) return tolerance;
  tolerance.absolute = convert({*tolerance.absolute, rule.absolute_unit}, unit);
  if (tolerance.absolute) return tolerance;
  throw Stop(error_stated_at(rule.selector.line(), Rule::case_selector,
                             fmt::format("The tolerance for {} is in {}, but the values there have no such unit, nor "
                                         "has their key or header. Give a bare number.",
                                         in_quotes(rule.selector.text()), symbol(rule.absolute_unit))));
}

bool has_no_picture(const Finding& finding) { return std::holds_alternative<std::monostate>(finding.picture); }

}  // namespace

size_t Differences::needed_for(Listing listing) {
  // To see that they have one cause, it takes more differences than are listed.
  constexpr size_t kMostGrouped = 20'000;
  if (listing == Listing::all) return std::numeric_limits<size_t>::max();
  return listing == Listing::grouped ? kMostGrouped : kMostListed;
}

void Differences::add(Difference difference) {
  overflowed_ = findings_.size() == most_;
  if (overflowed_) return;
  constexpr size_t kLongestKept = 2000;
  Finding& finding =
      findings_.emplace_back(error(difference.rule, std::move(difference.place), std::move(difference.message)));
  if (difference.expected) finding.expected = abridge(*difference.expected, kLongestKept);
  if (difference.actual) finding.actual = abridge(*difference.actual, kLongestKept);
  // The part that was cut out is the one that differs.
  if (finding.expected == finding.actual && difference.expected != difference.actual) {
    finding.expected = abridge_against(*difference.expected, *difference.actual);
    finding.actual = abridge_against(*difference.actual, *difference.expected);
  }
  finding.key = std::move(difference.key);
  if (!difference.name.empty()) finding.names = {std::move(difference.name)};
  finding.stated_line = difference.expected_line;
  finding.expected_item = difference.expected_item;
  finding.more = std::move(difference.more);
  if (!difference.picture.fields.empty()) finding.picture = std::move(difference.picture);
}

bool Differences::lacks_picture(size_t first) const {
  return first < kMostListed &&
         std::any_of(findings_.begin() + static_cast<std::ptrdiff_t>(first), findings_.end(), has_no_picture);
}

void Differences::illustrate(size_t first, const SideBySide& picture) {
  for (size_t i = first; first < kMostListed && i < findings_.size(); ++i) {
    if (has_no_picture(findings_[i])) findings_[i].picture = picture;
  }
}

Findings Differences::finish() {
  if (overflowed_) findings_.push_back(more_differences_than(most_));
  return std::move(findings_);
}

Finding more_differences_than(size_t listed) {
  return error(Rule::diff_more, {}, fmt::format("There are more differences than these {}.", listed));
}

Example as_example(const Place& place, std::string_view message) {
  const std::string where = place.path.empty() && place.line > 0 ? fmt::format("line {}", place.line) : place.path;
  return {place, fmt::format("  {}{}{}", where, where.empty() ? "" : ": ", message)};
}

SideBySide::Field contrasted_field(std::string_view name, std::string_view was, std::string_view is, bool changed) {
  return {abridge(name), abridge_against(was, is), abridge_against(is, was), changed};
}

SideBySide picture_of_move(std::string_view kind, std::string_view name, std::string_view was_at,
                           std::string_view is_at) {
  return {{{std::string(kind), abridge(name), abridge(name), false},
           {"position", std::string(was_at), std::string(is_at), true}}};
}

std::string spell_delta(const Decimal& delta, Unit unit) {
  constexpr size_t kLongestDelta = 60;  // between 1e300 and 1 it has 300 digits
  return fmt::format("{}{}{}", delta.negative ? "" : "+", abridge(to_string(delta), kLongestDelta), symbol(unit));
}

std::optional<std::string> compare_amounts(std::string_view expected, std::string_view actual,
                                           const ToleranceRule* rule, Unit of_bare) {
  if (expected == actual) return std::nullopt;
  const auto first = parse_amount(expected);
  const auto second = parse_amount(actual);
  if (!first || !second || dimension(first->unit) != dimension(second->unit)) return "";
  const auto converted = convert(*second, first->unit);
  const Decimal a = converted ? first->number : in_base_unit(*first);
  const Decimal b = converted ? *converted : in_base_unit(*second);
  const Unit base = dimension(first->unit) == Dimension::time ? Unit::s : Unit::byte;
  const Unit unit = converted ? first->unit : base;
  if (first->unit == second->unit ? same_number(a, b) : compare(a, b) == 0) return std::nullopt;
  if (rule != nullptr && within(in_unit(*rule, unit == Unit::none ? of_bare : unit), a, b)) return std::nullopt;

  std::string gap = "delta " + spell_delta(subtract(b, a), unit);
  // Further apart, the cause is not the rounding of doubles, and the count says nothing.
  constexpr std::uint64_t kMostUlpsTold = 10'000;
  if (const auto ulps = ulps_between(a, b); ulps && *ulps <= kMostUlpsTold)
    gap += *ulps == 0 ? ", 0 ulps: a double cannot tell them apart" : ", " + counted(*ulps, "ulp");
  return gap;
}

Unit unit_in_name(std::string_view name) {
  static const Pattern last_word(R"([ _(\[]([^ _(\[)\]]+)[)\]]?$)");
  const auto word = last_word.groups(name);
  return word ? parse_unit(word->front()).value_or(Unit::none) : Unit::none;
}

Unit unit_of_key(std::string_view key, const Leeway& leeway) {
  const RecordKeys keys;
  return key == keys.start || key == keys.duration ? leeway.trace_unit : unit_in_name(key);
}

std::string spell_change(std::string_view expected, std::string_view actual, std::string_view gap) {
  const auto shown = [](std::string_view text, std::string_view other) {
    return replace_all(abridge_against(text, other), "\n", "\\n");
  };
  return fmt::format("expected {}, got {}{}", shown(expected, actual), shown(actual, expected),
                     gap.empty() ? "" : fmt::format(" ({})", gap));
}

}  // namespace tracegold
