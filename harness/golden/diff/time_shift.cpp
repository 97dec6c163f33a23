#include "golden/diff/time_shift.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <tuple>

#include "base/text/quoting.hpp"
#include "base/text/strings.hpp"
#include "golden/diff/differences.hpp"
#include "model/trace/trace.hpp"

namespace tracegold {
namespace {

struct TimeChange {
  const Finding* finding;
  Time was;
  Time by;
  Time last_digit;
};

// A start that counts from the one before it is text.
std::optional<Amount> amount_in(const std::optional<std::string>& side) {
  return side ? parse_amount(replace_all(*side, "\"", "")) : std::nullopt;
}

bool is_changed_number(const Finding& difference) {
  return difference.rule == Rule::diff_value && amount_in(difference.expected) && amount_in(difference.actual);
}

std::optional<TimeChange> time_change(const Finding& difference, const Leeway& leeway) {
  const auto time_of = [&](const Amount& amount, const Decimal& number) -> std::optional<Time> {
    const Unit unit = amount.unit != Unit::none ? amount.unit : unit_of_key(difference.key, leeway);
    return dimension(unit) == Dimension::time ? std::optional(to_time(number, unit)) : std::nullopt;
  };
  const Amount before = *amount_in(difference.expected);
  const Amount after = *amount_in(difference.actual);
  const auto was = time_of(before, before.number);
  const auto is = time_of(after, after.number);
  if (!was || !is) return std::nullopt;
  const Decimal digit =
      times_power_of_ten(parse_decimal("1").value(), std::min(before.number.last_place, after.number.last_place));
  return TimeChange{&difference, *was, *is - *was, *time_of(before, digit)};
}

// What the changed times have in common, if anything.
std::string likely_cause(const std::vector<TimeChange>& changes, Time tick) {
  // The finest time that moved by more than its rounding says best by how much.
  const auto finest = std::ranges::min_element(changes, {}, [](const TimeChange& change) {
    return std::tuple(magnitude(change.by) <= change.last_digit, change.last_digit, magnitude(change.by));
  });
  if (finest == changes.end()) return "";
  const Time step = magnitude(finest->by);
  const auto is_multiple = [](const TimeChange& change, Time of, Time rounding) {
    const Int128 times = (magnitude(change.by) + of / 2).ps / of.ps;
    return magnitude(magnitude(change.by) - Time{times * of.ps}) <= change.last_digit + Time{times * rounding.ps};
  };
  if (step == Time{} || !std::ranges::all_of(changes, [&](const TimeChange& change) {
        return is_multiple(change, step, finest->last_digit);
      }))
    return "";

  const auto innermost = std::ranges::min_element(changes, {}, [](const TimeChange& change) {
    return std::pair(change.finding->key == RecordKeys{}.start, magnitude(change.was));
  });
  const bool longer = innermost->by > Time{};
  const auto ticks = static_cast<size_t>((step + tick / 2).ps / tick.ps);
  const std::string where = fmt::format("The shortest span that changed is at {}.", innermost->finding->place.path);
  if (ticks == 0 || magnitude(step - tick * static_cast<std::int64_t>(ticks)) > std::min(finest->last_digit, tick / 2))
    return fmt::format("One cause: {} {}, which is no whole number of ticks, as when a sleep has another length. {}",
                       spell(step), longer ? "more" : "less", where);
  return fmt::format("One cause: {} {} ({}), as when a clock is read {} often. {}", counted(ticks, "tick"),
                     longer ? "more" : "less", spell(step), longer ? "more" : "less", where);
}

}  // namespace

void join_changed_numbers(Findings& differences, const Leeway& leeway) {
  const auto numbers = std::stable_partition(differences.begin(), differences.end(), std::not_fn(is_changed_number));
  if (differences.end() - numbers < 2) return;
  Instances changed;
  std::vector<TimeChange> times;
  for (const Finding& difference : std::span(numbers, differences.end())) {
    changed.add([&] {
      return Example{difference.place, fmt::format("{}: {}", difference.place.path, difference.message)};
    });
    if (const auto change = time_change(difference, leeway)) times.push_back(*change);
  }
  word_as_all(*numbers, changed, fmt::format("{} changed.", counted(changed.count(), "number")),
              likely_cause(times, *leeway.tick));
  differences.erase(numbers + 1, differences.end());
}

}  // namespace tracegold
