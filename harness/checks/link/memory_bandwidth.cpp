// memory.bandwidth: the bandwidth that a copy states is not its bytes over its duration.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text/quoting.hpp"
#include "checks/rule.hpp"

namespace tracegold {
namespace {

constexpr double kBandwidthNoise = 1e-6;  // relative; a writer may divide in single precision

// All that a printed number may have been rounded or cut from.
std::optional<Interval> stated_range(const ArgumentStore& arguments, ArgumentStore::Code code) {
  const auto number =
      arguments.kind_of(code) == Kind::number ? parse_decimal(arguments.value_of(code).text) : std::nullopt;
  if (!number || !std::isfinite(to_double(*number))) return std::nullopt;
  const double digit = std::pow(10.0, static_cast<double>(number->last_place));
  return Interval{to_double(*number) - digit, to_double(*number) + digit};
}

}  // namespace

void check_memory_bandwidth(const Profile& profile, const RuleContext& context, Verdict& verdict) {
  if (!profile.trace || !profile.roles.trace.copies) return;
  const Trace& trace = *profile.trace;
  const CopyRoles& keys = *profile.roles.trace.copies;
  std::vector<std::pair<EventIndex, ArgumentStore::Code>> rates;
  trace.arguments.for_each_value(keys.bandwidth_key,
                                 [&](EventIndex index, ArgumentStore::Code rate) { rates.emplace_back(index, rate); });
  if (rates.empty()) return;

  Instances wrong;
  // Kineto divides by a duration that it has not rounded yet. Of 4,800 copies, none is off by more than one tick.
  const double doubt = in_seconds(trace.tick + kNanosecond);
  trace.arguments.for_each_value(keys.size_key, [&](EventIndex index, ArgumentStore::Code size) {
    const auto rate = std::ranges::lower_bound(rates, index, {}, &decltype(rates)::value_type::first);
    const Time duration = trace.events[index].duration();
    const auto bytes = ArgumentStore::integer_of(size);
    // Other rules report impossible durations.
    if (rate == rates.end() || rate->first != index || !bytes || duration <= Time{} ||
        duration >= context.thresholds.longest_call)
      return;
    const auto stated = stated_range(trace.arguments, rate->second);
    if (!stated) return;
    count_looked_at(verdict, Rule::memory_bandwidth, 1);
    const double seconds = in_seconds(duration);
    const double amount = static_cast<double>(*bytes) / keys.bytes_per_unit;
    const Interval moved = *stated * Interval{std::max(seconds - doubt, 0.0), seconds + doubt};
    if (overlap(widened(moved, kBandwidthNoise + context.thresholds.arithmetic_slack), exactly(amount))) return;
    wrong.add([&] {
      return Example{place_of(trace, index),
                     fmt::format("{} states {:.6g}, but {} B in {} make {:.6g}.", in_quotes(name_of(trace, index)),
                                 middle(*stated), *bytes, spell(duration), amount / seconds)};
    });
  });
  wrong.report(verdict.findings, Rule::memory_bandwidth, Severity::error,
               fmt::format("{} is not bytes over duration in {}.", in_quotes(keys.bandwidth_key),
                           counted(wrong.count(), "event")),
               "One of the three is in another unit, or the duration was changed after the division.");
}

}  // namespace tracegold
