// number.float32: times have passed through a 32-bit float.
//
// A float has 24 bits, so above 16.8 ms it holds only every 2nd nanosecond, above 33.6 ms every 4th, and so on. A
// healthy time lies on that grid by chance with a probability of its own resolution over the grid's step. The rule
// adds up that evidence, in bits, over a group of times that all lie on the grid.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <utility>

#include "base/text/quoting.hpp"
#include "checks/clock/clock_reference.hpp"
#include "model/table/series.hpp"

namespace tracegold {
namespace {

// The float may have held any of these.
constexpr std::array<Unit, 4> kUnits{Unit::ns, Unit::us, Unit::ms, Unit::s};
constexpr std::array<double, 4> kPicoseconds{1e3, 1e6, 1e9, 1e12};
// Up to here a float's step is a nanosecond at most in every unit, and nothing is lost.
constexpr Time kSmallestAffected = kMillisecond * 8;
constexpr size_t kFewestTimes = 4;
constexpr size_t kMostKept = 512;
// In picoseconds: times are taken to be printed to a microsecond or finer, and no clock to be finer than a nanosecond.
constexpr double kCoarsestPrint = 1e6;
constexpr double kFinestClock = 1e3;
// Between one step of a float and the next, which is twice as wide.
constexpr double kCoarseOverStep = 1.5;

Int128 common_divisor(Int128 a, Int128 b) {
  while (b != 0) a = std::exchange(b, a % b);
  return a;
}

// In picoseconds.
double float_step(Time time, size_t unit) {
  constexpr int kFloatBits = 24;
  return std::ldexp(kPicoseconds[unit], std::ilogb(static_cast<double>(time.ps) / kPicoseconds[unit]) + 1 - kFloatBits);
}

double distance_from_grid(Time time, size_t unit) {
  const auto exact = static_cast<long double>(time.ps);
  const auto nearest = static_cast<float>(exact / kPicoseconds[unit]);
  return static_cast<double>(std::fabs(static_cast<long double>(nearest) * kPicoseconds[unit] - exact));
}

// The power of ten that a time is a whole multiple of: a round time is on any grid.
double roundness(Time time) {
  double power = 1;
  for (Int128 rest = time.ps; rest != 0 && rest % 10 == 0; rest /= 10) power *= 10;
  return power;
}

// The durations or starts of one column, name, category or file.
class TimeSeries {
 public:
  void add(Time time, size_t where) {
    if (units_ != 0 && time >= kSmallestAffected && time < kFarthestTime) add_large(time, where);
  }

  // Apart, so that the millions of times that say nothing cost only the test above.
  [[gnu::noinline]] void add_large(Time time, size_t where) {
    for (size_t unit = 0; unit < kUnits.size(); ++unit) {
      // The time was rounded for print, to a place that is no coarser than its own last digit.
      if ((units_ & 1U << unit) != 0 && distance_from_grid(time, unit) > std::min(roundness(time), kCoarsestPrint) / 2)
        units_ &= ~(1U << unit);
    }
    if (times_.empty()) first_ = where;
    if (times_.size() < kMostKept) times_.push_back(time);
    ++count_;
  }

  [[nodiscard]] bool is_suspect() const { return units_ != 0 && count_ >= kFewestTimes; }

  struct Evidence {
    double bits = 0;
    size_t unit = 0;
  };

  // `finer` divides every time that comes from the same clock, small ones too.
  [[nodiscard]] Evidence weigh(Int128 finer) const {
    std::vector<Time> distinct = times_;
    std::ranges::sort(distinct);
    distinct.erase(std::unique(distinct.begin(), distinct.end()), distinct.end());
    Int128 own = 0;
    for (const Time time : distinct) own = common_divisor(time.ps, own);
    Evidence best;
    for (size_t unit = 0; unit < kUnits.size() && distinct.size() >= kFewestTimes; ++unit) {
      if ((units_ & 1U << unit) == 0) continue;
      // Times that are coarser than the float's finest step come from a coarse clock.
      const bool coarse = static_cast<double>(own) > float_step(distinct.front(), unit) * kCoarseOverStep;
      const auto tick = static_cast<double>(coarse ? own : common_divisor(own, finer));
      double bits = 0;
      for (const Time time : distinct)
        bits += std::max(0.0, std::log2(float_step(time, unit) / std::max({tick, roundness(time), kFinestClock})));
      if (bits > best.bits) best = {bits, unit};
    }
    return best;
  }

  [[nodiscard]] Finding report(const Evidence& evidence, std::string_view what, Place place) const {
    const auto [smallest, largest] = std::ranges::minmax(times_);
    return error(
        Rule::number_float32, std::move(place),
        fmt::format("All {} large {} lie on the grid of a 32-bit float that holds {}.\n"
                    "Its step is {} at {} and {} at {}; chance would do this once in 2^{:.0f} times.\n"
                    "A float has 24 bits, so it drops nanoseconds past 16.8 ms. Keep times in 64-bit integers.",
                    count_, what, symbol(kUnits[evidence.unit]),
                    spell_seconds(float_step(smallest, evidence.unit) / 1e12), spell(smallest),
                    spell_seconds(float_step(largest, evidence.unit) / 1e12), spell(largest), evidence.bits));
  }

  [[nodiscard]] size_t first() const { return first_; }

 private:
  std::vector<Time> times_;
  size_t first_ = 0;
  size_t count_ = 0;
  unsigned units_ = (1U << kUnits.size()) - 1;  // those in which every time so far is on the grid
};

// Events whose times may have taken one path through the profiler.
struct Group {
  TimeSeries durations;
  TimeSeries starts;
  Int128 divisor = 0;
};

void check_trace(const Profile& profile, const Thresholds& thresholds, Verdict& verdict) {
  const Trace& trace = *profile.trace;
  // The whole file, then each category, then each label.
  std::map<std::string_view, size_t> categories;
  std::vector<size_t> category_of;
  category_of.reserve(trace.labels.size());
  for (const Label& label : trace.labels)
    category_of.push_back(categories.try_emplace(label.category, categories.size() + 1).first->second);
  std::vector<Group> groups(1 + categories.size() + trace.labels.size());
  const auto for_each_time = [&](const auto& visit) {
    size_t index = 0;
    for (const Event& event : trace.events) {
      if (is_clocked(profile, event) && event.duration() < Event::kLongest) {
        for (const size_t group : {size_t{0}, category_of[event.label], 1 + categories.size() + event.label})
          visit(groups[group], event, index);
      }
      ++index;
    }
  };
  size_t large = 0;
  for_each_time([&](Group& group, const Event& event, size_t index) {
    group.durations.add(event.duration(), index);
    group.starts.add(event.start(), index);
    if (&group == groups.data() && std::max(event.duration(), event.start()) >= kSmallestAffected) ++large;
  });
  count_looked_at(verdict, Rule::number_float32, large);
  const auto is_suspect = [](const Group& group) { return group.durations.is_suspect() || group.starts.is_suspect(); };
  if (std::ranges::none_of(groups, is_suspect)) return;

  for_each_time([&](Group& group, const Event& event, size_t /*index*/) {
    if (is_suspect(group))
      group.divisor =
          common_divisor(magnitude(event.start()).ps, common_divisor(magnitude(event.duration()).ps, group.divisor));
  });
  for (size_t i = 0; i < groups.size(); ++i) {
    // Each further group is a further chance of a coincidence.
    const double needed = thresholds.float32_bits + (i == 0 ? 0 : std::log2(static_cast<double>(groups.size())));
    for (const TimeSeries* series : {&groups[i].starts, &groups[i].durations}) {
      const auto evidence = series->is_suspect() ? series->weigh(groups[i].divisor) : TimeSeries::Evidence{};
      if (evidence.bits < needed || evidence.bits == 0) continue;
      const auto first = static_cast<EventIndex>(series->first());
      const Label& label = trace.labels[trace.events[first].label];
      std::string what = series == &groups[i].starts ? "start times" : "durations";
      if (i > 0)
        what += i <= categories.size() ? " of category " + in_quotes(label.category) : " of " + in_quotes(label.name);
      verdict.findings.push_back(series->report(evidence, what, place_of(trace, first)));
      return;
    }
  }
}

void check_series(const Series& numbers, const Thresholds& thresholds, Verdict& verdict) {
  TimeSeries series;
  Int128 divisor = 0;
  size_t large = 0;
  for (size_t row = 0; row < numbers.size; ++row) {
    const Cell& cell = numbers.cell(row);
    const Unit unit = unit_of(cell, numbers.meaning);
    if (!cell.is_number || cell.value() <= 0 || dimension(unit) != Dimension::time) continue;
    const Time time = to_time(parse_amount(cell.text)->number, unit);
    series.add(time, row);
    divisor = common_divisor(time.ps, divisor);
    large += time >= kSmallestAffected ? 1 : 0;
  }
  count_looked_at(verdict, Rule::number_float32, large);
  const auto evidence = series.is_suspect() ? series.weigh(divisor) : TimeSeries::Evidence{};
  if (evidence.bits < thresholds.float32_bits || evidence.bits == 0) return;
  verdict.findings.push_back(
      series.report(evidence, "times in " + in_quotes(numbers.label), numbers.place(series.first())));
}

}  // namespace

void check_number_float32(const Profile& profile, const RuleContext& context, Verdict& verdict) {
  if (profile.trace && !profile.roles.trace.is_from_rows()) return check_trace(profile, context.thresholds, verdict);
  for_each_series(profile, [&](const Series& series) {
    if (is_duration(series.meaning.quantity) || series.meaning.quantity == Quantity::moment)
      check_series(series, context.thresholds, verdict);
  });
}

}  // namespace tracegold
