#include "compare/differences.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "text/quoting.hpp"
#include "text/strings.hpp"
#include "text/utf8.hpp"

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

// Cuts what two long texts share, so that the part which differs is seen.
std::string around_change(std::string_view text, size_t change) {
  constexpr size_t kContext = 40;
  constexpr size_t kLongest = 160;
  if (text.size() <= kLongest || change <= kContext) return abridge(text, kLongest);
  size_t from = change - kContext;
  while (from < text.size() && continues_code_point(text[from])) ++from;
  return "..." + abridge(text.substr(from), kLongest);
}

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
  finding.key = std::move(difference.key);
  finding.stated_line = difference.expected_line;
}

bool Differences::lacks_picture(size_t first) const {
  return first < kMostListed && std::any_of(findings_.begin() + static_cast<std::ptrdiff_t>(first), findings_.end(),
                                            [](const Finding& finding) { return finding.picture.index() == 0; });
}

void Differences::illustrate(size_t first, const SideBySide& picture) {
  for (size_t i = first; first < kMostListed && i < findings_.size(); ++i) {
    if (findings_[i].picture.index() == 0) findings_[i].picture = picture;
  }
}

Findings Differences::finish() {
  if (overflowed_)
    findings_.push_back(error(Rule::diff_more, {}, fmt::format("There are more differences than these {}.", most_)));
  return std::move(findings_);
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

  const Decimal delta = subtract(b, a);
  std::string gap = fmt::format("delta {}{}{}", delta.negative ? "" : "+", abridge(to_string(delta), 60), symbol(unit));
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

std::string spell_change(std::string_view expected, std::string_view actual, std::string_view gap) {
  const auto change = static_cast<size_t>(std::ranges::mismatch(expected, actual).in1 - expected.begin());
  const auto shown = [&](std::string_view text) { return replace_all(around_change(text, change), "\n", "\\n"); };
  return fmt::format("expected {}, got {}{}", shown(expected), shown(actual),
                     gap.empty() ? "" : fmt::format(" ({})", gap));
}

}  // namespace tracegold
