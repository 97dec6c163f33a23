// number.sentinel: a placeholder, or the result of a wrapped subtraction, stands where a measurement belongs.
#include <fmt/format.h>

#include <array>
#include <cmath>
#include <limits>

#include "base/text/quoting.hpp"
#include "base/text/strings.hpp"
#include "checks/rule.hpp"
#include "checks/stack/stack_weights.hpp"
#include "model/table/series.hpp"

namespace tracegold {
namespace {

struct Constant {
  double value;
  std::string_view name;
  std::string_view story;
  bool small = false;  // within reach of real measurements, so only its very digits count
};

// Six digits are the fewest that profilers print of a large number; a wrap lands just below 2^64.
constexpr double kSixDigits = 1e-5;
constexpr double kAllDigits = 1e-14;
constexpr std::string_view kStartsMinimum = ", the starting value of a minimum that nothing replaced";
constexpr std::string_view kStartsMaximum = ", a maximum that starts at numeric_limits::min() where lowest() is meant";
constexpr std::array<Constant, 9> kConstants{{
    {std::numeric_limits<double>::max(), "DBL_MAX", kStartsMinimum},
    {std::numeric_limits<double>::min(), "DBL_MIN", kStartsMaximum},
    {std::numeric_limits<float>::max(), "FLT_MAX", kStartsMinimum},
    {std::numeric_limits<float>::min(), "FLT_MIN", kStartsMaximum},
    {1e100, "1e100", ", a placeholder for a best time that no trial replaced"},
    {0x1p64, "about 2^64", ", as after an unsigned subtraction that wrapped"},
    {0x1p63, "2^63 (INT64_MAX)", kStartsMinimum},
    {0x1p32 - 1, "UINT32_MAX", ", an unsigned -1", true},
    {0x1p31 - 1, "INT32_MAX", kStartsMinimum, true},
}};

// Smaller than any time, share or rate can be, and than the noise of subtracting them.
constexpr double kSmallestMeasurement = 1e-35;
// What no quantity reaches, FLOP counts included.
constexpr double kBeyondAnything = 1e50;
constexpr double kLargestCount = 0x1p62;
constexpr double kLargestShare = 1e7;
constexpr double kLargestRatio = 1e30;
// In seconds since 1970: the years 2001 to 2065, and 2128, past which a clock reading is no date.
constexpr Interval kPlausibleDates{1e9, 3e9};
constexpr double kBeyondDates = 5e9;

// By how many thousands a change of unit may have scaled a constant. For a value that could be a measurement, fewer are
// tried, since each is a chance of a coincidence.
constexpr int kAllSteps = 4;
constexpr int kFewSteps = 2;

struct Match {
  const Constant* constant;
  int steps;  // of a thousand, by a change of unit
};

std::optional<Match> match_constant(double written, int most_steps) {
  constexpr std::array<double, 9> kScales{1e-12, 1e-9, 1e-6, 1e-3, 1, 1e3, 1e6, 1e9, 1e12};
  for (const Constant& constant : kConstants) {
    for (size_t i = 0; i < kScales.size(); ++i) {
      const int steps = static_cast<int>(i) - kAllSteps;
      const double ratio = std::fabs(written) / (constant.value * kScales[i]);
      if (std::abs(steps) <= most_steps && std::fabs(ratio - 1) <= (constant.small ? kAllDigits : kSixDigits))
        return Match{&constant, steps};
    }
  }
  return std::nullopt;
}

std::string spell(const Match& match) {
  const std::string scaled =
      fmt::format(" {} by 1e{}", match.steps < 0 ? "divided" : "multiplied", 3 * std::abs(match.steps));
  return fmt::format("That is {}{}{}", match.constant->name, match.steps == 0 ? "" : scaled, match.constant->story);
}

struct Measured {
  double written;
  Quantity quantity;
  Unit unit;
};

bool is_impossible(const Measured& number, const Thresholds& thresholds) {
  const double size = std::fabs(number.written);
  if (size > 0 && size < kSmallestMeasurement) return true;
  const double base = size * size_of(number.unit);
  if (is_duration(number.quantity)) {
    if (number.unit == Unit::none || dimension(number.unit) == Dimension::memory) return base >= kLargestCount;
    return base * (1 + kDoubleNoise) >=
           in_seconds(number.quantity == Quantity::time ? thresholds.longest_total : thresholds.longest_call);
  }
  if (number.quantity == Quantity::count) return size >= kLargestCount || number.written < -1;
  return number.quantity == Quantity::share ? base >= kLargestShare : size >= kLargestRatio;
}

// Nothing where the number is plausible.
std::optional<std::string> explain(const Measured& number, const Thresholds& thresholds) {
  const bool impossible = is_impossible(number, thresholds);
  constexpr double kSmallestConstant = 2e3;  // just below INT32_MAX after kFewSteps
  if (!impossible && std::fabs(number.written) < kSmallestConstant) return std::nullopt;
  const auto match = match_constant(number.written, impossible ? kAllSteps : kFewSteps);
  // Six digits can meet by chance, so a possible value must also be a duration of more than a day, or a clock reading.
  const double base = std::fabs(number.written) * size_of(number.unit);
  const bool unlikely = is_duration(number.quantity) ? base > in_seconds(kDay)
                                                     : number.quantity == Quantity::moment && base > kBeyondDates;
  if (match && (impossible || unlikely || match->constant->small)) return spell(*match);
  if (!impossible) return std::nullopt;
  if (number.written < 0 && number.quantity == Quantity::count) return "A count below zero has overflowed";
  if (!is_duration(number.quantity) || dimension(number.unit) != Dimension::time || std::fabs(number.written) < 1)
    return "No measurement has such a value";
  const double power = std::round(std::log10(base));
  if (std::fabs(base / std::pow(10.0, power) - 1) < kSixDigits)
    return fmt::format("That is 1e{} s, a placeholder for a failure", power);
  const bool date = overlap(exactly(base), kPlausibleDates);
  return fmt::format("That is {}{}", spell_seconds(base),
                     date ? ", the time since 1970: a start was never set or is on another clock" : "");
}

std::optional<std::string> explain_cell(const Cell& cell, const Meaning& meaning, bool printed,
                                        const Thresholds& thresholds) {
  const Quantity quantity = meaning.quantity;
  if (!cell.is_number) return std::nullopt;
  if (quantity != Quantity::none) return explain({cell.value(), quantity, unit_of(cell, meaning)}, thresholds);
  // Without a role, only a printed number that is plainly one of the huge constants. A hash can look like 12e345.
  const bool plainly = printed && std::fabs(cell.value()) > kBeyondAnything && contains(cell.text, ".");
  if (!plainly || !match_constant(cell.value(), kAllSteps)) return std::nullopt;
  return explain({cell.value(), Quantity::ratio, Unit::none}, thresholds);
}

size_t check_trace(const Trace& trace, const Thresholds& thresholds, Instances& sentinels) {
  const auto check = [&](EventIndex index, std::string_view field, const std::string& text, Quantity quantity) {
    const auto cause = explain({make_cell(text).value(), quantity, trace.unit}, thresholds);
    if (!cause) return;
    sentinels.add([&] {
      Place place = place_of(trace, index);
      place.path = child_path(place.path, field);
      return Example{
          place, fmt::format("{} has {} {}. {}.", in_quotes(name_of(trace, index)), field, abridge(text, 40), *cause)};
    });
  };
  for (const Oddity& oddity : trace.oddities) {
    if (oddity.field == Oddity::Field::start) check(oddity.event, oddity.key, oddity.text, Quantity::moment);
    if (oddity.field == Oddity::Field::duration) check(oddity.event, oddity.key, oddity.text, Quantity::call_time);
  }
  // The smallest constant, in nanoseconds; and 2^63 ns, past which a start is no date.
  constexpr Time kInt32Max = kNanosecond * std::numeric_limits<std::int32_t>::max();
  constexpr Time kFarStart = kNanosecond * (std::numeric_limits<std::int64_t>::max() / 100 * 99);
  size_t times = 0;
  EventIndex index = 0;
  for (const Event& event : trace.events) {
    times += event.timed ? 1 : 0;
    const Time duration = magnitude(event.duration());
    if (duration >= std::min(kInt32Max, thresholds.longest_call) && duration < Event::kLongest && !event.paired) {
      check(index, trace.keys.duration, spell_in(event.duration(), trace.unit), Quantity::call_time);
    }
    if (const Time start = magnitude(event.start()); start > kFarStart && start < kFarthestTime) {
      check(index, trace.keys.start, spell_in(event.start(), trace.unit), Quantity::moment);
    }
    ++index;
  }
  return times;
}

std::optional<std::string> explain_weight(double weight, const MeasureKind& kind, const Thresholds& thresholds) {
  const bool is_time = dimension(kind.unit) == Dimension::time;
  return explain({std::fabs(weight), is_time ? Quantity::time : Quantity::count, is_time ? kind.unit : Unit::none},
                 thresholds);
}

size_t check_call_graph(const Profile& profile, const Thresholds& thresholds, Instances& sentinels) {
  const auto add = [&](const Place& place, std::string_view what, std::string_view text, std::string_view cause) {
    sentinels.add([&] { return Example{place, fmt::format("{} is {}. {}.", what, abridge(text, 40), cause)}; });
  };
  const size_t numbers = for_each_stated_weight(profile, [&](const StatedWeight& weight) {
    const std::string& text = weight.written.text;
    if (is_non_finite(text) || !is_unusable_weight(text)) return;
    add(weight.written.place, weight.label, text,
        explain_weight(make_cell(text).value(), weight.kind, thresholds).value_or("No measurement has such a value"));
  });
  // A smaller sentinel is in its stack's sum, where it still shows unless other weights were added to it.
  const CallGraph& graph = *profile.document->calls;
  for (size_t i = 0; i < graph.measures.size(); ++i) {
    const MeasureKind& kind = profile.roles.stacks.measures[i];
    const double day = dimension(kind.unit) == Dimension::time ? in_seconds(kDay) / size_of(kind.unit) : HUGE_VAL;
    const Weight least =
        whole_weight(static_cast<std::int64_t>(std::min<double>(day, std::numeric_limits<std::int32_t>::max())));
    size_t index = 0;
    for (const Weight self : graph.measures[i].self) {
      const CallGraph::Node& node = graph.nodes[index++];
      if (const auto cause = self >= least ? explain_weight(approximately(self), kind, thresholds) : std::nullopt)
        add({"", node.line}, "The weight of " + in_quotes(graph.functions[node.function].name),
            spell_weight(self, kind), *cause);
    }
  }
  if (const auto duration = stated_duration(profile); duration && *duration >= thresholds.longest_total) {
    const std::string text = spell_in(*duration, Unit::ns);
    if (const auto cause = explain({make_cell(text).value(), Quantity::time, Unit::ns}, thresholds))
      add({}, "The session's length", text + " ns", *cause);
  }
  return numbers;
}

}  // namespace

bool is_sentinel(const Cell& cell, const Meaning& meaning, const Thresholds& thresholds) {
  return explain_cell(cell, meaning, true, thresholds).has_value();
}

void check_number_sentinel(const Profile& profile, const RuleContext& context, Verdict& verdict) {
  Instances sentinels;
  size_t numbers = profile.trace ? check_trace(*profile.trace, context.thresholds, sentinels) : 0;
  if (profile.document->calls) numbers += check_call_graph(profile, context.thresholds, sentinels);
  for_each_series(profile, [&](const Series& series) {
    for (size_t i = 0; i < series.size; ++i) {
      const Cell& cell = series.cell(i);
      const auto cause = explain_cell(cell, series.meaning, series.printed, context.thresholds);
      numbers += cause || (cell.is_number && series.meaning.quantity != Quantity::none) ? 1 : 0;
      if (!cause) continue;
      sentinels.add([&] {
        const Place place = series.place(i);
        return Example{place, fmt::format("{} is {}. {}.", place.path, abridge(cell.text, 40), *cause)};
      });
    }
  });
  count_looked_at(verdict, Rule::number_sentinel, numbers);
  sentinels.report(
      verdict.findings, Rule::number_sentinel, Severity::error,
      fmt::format("The output has {} that cannot have been measured.", counted(sentinels.count(), "value")),
      "Where there is no measurement, write N/A or leave the value out.");
}

}  // namespace tracegold
