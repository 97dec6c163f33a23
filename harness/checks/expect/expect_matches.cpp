#include "checks/expect/expect_matches.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "base/numbers/unit_slip.hpp"
#include "base/text/quoting.hpp"
#include "base/text/suggestion.hpp"

namespace tracegold {

bool Matches::is_meant(const std::string& name) const {
  return wanted_.pattern ? wanted_.pattern->matches_all_of(name) : name == wanted_.name;
}

bool Matches::offer(const std::string& name) { return is_meant(names_.emplace_back(name)); }

void Matches::add(const Place& place, size_t times) {
  if (found_ == 0) first_ = place;
  found_ += times;
}

void Matches::add_out_of_bounds(const Place& place, const std::string& why) {
  out_of_bounds_.add([&] { return Example{place, why}; });
}

void Matches::check_bounds(Interval value, Unit unit, const std::string& said, const Place& place) {
  // A span may hold the time that the machine slept, so only the length of the run still bounds it.
  const bool may_have_slept =
      context_.suspended && wanted_.max && dimension(wanted_.max->amount.unit) == Dimension::time;
  const std::optional<Bound> most = may_have_slept ? Bound{.is_run = true} : wanted_.max;
  const auto in_base = [&](const std::optional<Bound>& bound, double open) {
    if (!bound || bound->is_run) return bound && context_.run ? in_seconds(elapsed(*context_.run)) : open;
    return to_double(bound->amount.number) * size_of(bound->amount.unit == Unit::none ? unit : bound->amount.unit);
  };
  constexpr double kEndless = std::numeric_limits<double>::max() / 2;
  const Interval allowed{in_base(wanted_.min, -kEndless), in_base(most, kEndless)};
  if (overlap(value, allowed)) return;
  const bool too_small = below(value, allowed);
  const Bound& bound = too_small ? *wanted_.min : *most;
  // Of an open range, only the part next to the bound speaks for a slip: a thousandth of anything is below a maximum.
  constexpr double kNearMinimum = 10;
  constexpr double kNearMaximum = 500;
  const Interval near_minimum{allowed.low, std::min(allowed.high, allowed.low * kNearMinimum)};
  std::string slip = wanted_.min ? unit_slip_hint(value, near_minimum) : "";
  if (slip.empty() && !too_small)
    slip = unit_slip_hint(value, {std::max(allowed.low, allowed.high / kNearMaximum), allowed.high});
  out_of_bounds_.add([&] {
    const std::string limit = bound.is_run ? "the whole run, " + spell_seconds(allowed.high)
                                           : to_string(bound.amount.number).append(symbol(bound.amount.unit));
    return Example{place, fmt::format("{}, which is {} than {}.{}", said, too_small ? "less" : "more", limit, slip)};
  });
}

void Matches::check_count(Findings& findings) const {
  const size_t least = wanted_.at_least.value_or(wanted_.at_most ? 0 : 1);
  const size_t most = wanted_.at_most.value_or(std::numeric_limits<size_t>::max());
  if (found_ >= least && found_ <= most) return;
  std::string should =
      fmt::format("{} {}", found_ < least ? "at least" : "at most", counted(found_ < least ? least : most, "time"));
  if (least == most) should = most == 0 ? "not at all" : counted(most, "time");

  Finding finding = error(
      most == 0 ? Rule::expect_absent : Rule::expect_count, first_,
      fmt::format("{} should occur {}, but occurs {}.{}", in_quotes(wanted_.name), should, counted(found_, "time"),
                  found_ == 0 && std::ranges::count(names_, wanted_.name) == 0 ? suggest(wanted_.name, names_) : ""));
  finding.expected = should;
  finding.actual = std::to_string(found_);
  findings.push_back(std::move(finding));
}

void Matches::report(Findings& findings) const {
  check_count(findings);
  out_of_bounds_.report(findings, Rule::expect_bounds, Severity::error,
                        fmt::format("{} is out of bounds in {} of {}.", in_quotes(wanted_.name), out_of_bounds_.count(),
                                    counted(found_, "place")));
}

}  // namespace tracegold
