#include "checks/truth/truth_weights.hpp"

#include <algorithm>
#include <cmath>

#include "base/numbers/sampling.hpp"

namespace tracegold {
namespace {

// A tracer's readings enclose the program's own, and a busy machine may take the core away between the two.
constexpr double kTimeSlack = 0.1;
constexpr double kPreemptionSeconds = 0.04;
constexpr double kOverheadSecondsOfCall = 1e-4;
// Allocators round sizes up, and a list of the blocks grows beside them.
constexpr double kSizeSlack = 0.1;
constexpr double kSizeSlackOfTotal = 0.02;
// Beyond chance: a sampler that falls behind on a busy machine loses its samples unevenly.
constexpr double kShareMargin = 0.04;
constexpr double kMostTellingSamples = 800;
// For an output that does not say. It is what the usual 100 Hz gives.
constexpr double kUsualSamplesInSecond = 100;
constexpr double kUsualSamples = 200;
// Of a sampler's total: it may miss its rate, but not by the factor of a wrong period or unit.
constexpr double kLeastScale = 0.6;
constexpr double kMostScale = 1.4;

struct Pair : Weighed {
  Interval allowed;  // true weights that the claim may stand for
  Interval claim;
  double calls = 0;
};

double middle_or_zero(const std::optional<Interval>& amount) { return amount ? middle(*amount) : 0; }

std::vector<Pair> pairs_of(const TrueAccount& truth, const Claims& claims, bool only_leaves) {
  std::vector<Pair> pairs;
  const bool has_callers = std::ranges::any_of(
      claims.entries, [](const auto& named) { return named.second.callers.size() > named.second.callers.count(""); });
  const bool is_flat = claims.form == Claims::Form::stacks && !has_callers;
  for (const auto& [name, entry] : truth.entries) {
    const auto found = claims.entries.find(name);
    const TrueAccount::Traits& traits = truth.traits.at(name);
    if (found == claims.entries.end() || !entry.total || (traits.has_callees && only_leaves)) continue;
    const bool by_self = is_flat || !found->second.total;
    // Without whole stacks, each viewer has its own way to add up a recursion.
    if (by_self ? traits.has_callees || !found->second.self
                : traits.is_recursive && claims.form != Claims::Form::stacks)
      continue;
    const Interval claim = by_self ? *found->second.self : *found->second.total;
    const double weight = middle(*entry.total);
    // A function of the runtime may have the time in which it slept.
    pairs.push_back({{name, weight, middle(claim)},
                     {weight - (by_self ? traits.asleep : 0), weight},
                     claim,
                     middle_or_zero(entry.calls)});
  }
  return pairs;
}

// Of weights that do not overlap: each one's own, or those of the functions that call nothing, or a lone heavy one.
Weighed total_of(const std::vector<Pair>& pairs, const TrueAccount& truth, const Claims& claims) {
  Weighed innermost;
  Weighed own;
  for (const Pair& pair : pairs) {
    if (truth.traits.at(pair.name).has_callees) continue;
    innermost.truth += pair.truth;
    innermost.claimed += pair.claimed;
  }
  for (const Pair& pair : pairs) {
    own.truth += middle_or_zero(truth.entries.at(pair.name).self);
    own.claimed += middle_or_zero(claims.entries.at(pair.name).self);
  }
  if (claims.form == Claims::Form::stacks) return own;
  const auto heaviest = std::ranges::max_element(pairs, {}, &Pair::truth);
  return heaviest != pairs.end() && heaviest->truth > 2 * innermost.truth ? Weighed(*heaviest) : innermost;
}

bool share_differs(double seen, Interval allowed, double samples) {
  const double nearest = std::clamp(seen, allowed.low - kShareMargin, allowed.high + kShareMargin);
  return differs(SampledShare{std::min(seen, 1.0), samples},
                 std::clamp(nearest, kShareMargin / 2, 1 - kShareMargin / 2)) &&
         seen != nearest;
}

template <class IsWrong>
std::vector<Weighed> wrong_among(const std::vector<Pair>& pairs, const IsWrong& is_wrong) {
  std::vector<Weighed> wrong;
  for (const Pair& pair : pairs) {
    if (is_wrong(pair)) wrong.push_back(pair);
  }
  return wrong;
}

void weigh_measured(const std::vector<Pair>& pairs, const TrueAccount& truth, Weighing& weighing) {
  weighing.wrong = wrong_among(pairs, [&](const Pair& pair) {
    const bool of_bytes = truth.basis == Basis::bytes;
    const double slack =
        of_bytes ? kSizeSlackOfTotal * weighing.true_total : kPreemptionSeconds + pair.calls * kOverheadSecondsOfCall;
    return !overlap(widened(pair.allowed, of_bytes ? kSizeSlack : kTimeSlack) + Interval{-slack, slack}, pair.claim);
  });
}

void weigh_sampled(const std::vector<Pair>& pairs, const Weighed& total, const TrueAccount& truth, bool has_unit,
                   Weighing& weighing) {
  const Interval whole = exactly(total.truth);
  weighing.wrong = wrong_among(pairs, [&](const Pair& pair) {
    return share_differs(pair.claimed / total.claimed, pair.allowed / whole, weighing.samples);
  });
  // One wrong weight moves every share. With a unit, it may be plain which one it is.
  const double samples_per_weight = weighing.samples / total.claimed;
  std::vector<Weighed> absolute = wrong_among(pairs, [&](const Pair& pair) {
    const double margin = kShareMargin * total.truth;
    const double nearest = std::clamp(pair.claimed, pair.allowed.low - margin, pair.allowed.high + margin);
    return count_differs(pair.claimed * samples_per_weight, std::max(nearest, 0.0) * samples_per_weight);
  });
  double least = 1;
  for (const Pair& pair : pairs) {
    if (pair.truth > kShareMargin * total.truth) least = std::min(least, truth.traits.at(pair.name).least / pair.truth);
  }
  const double nearest = std::clamp(total.claimed, total.truth * least * kLeastScale, total.truth * kMostScale);
  const bool total_differs = has_unit && count_differs(weighing.samples, nearest * samples_per_weight);
  const bool is_plain = absolute.size() <= weighing.wrong.size() || (total_differs && absolute.size() < pairs.size());
  weighing.by_shares = !has_unit || absolute.empty() || !is_plain;
  if (!weighing.by_shares) weighing.wrong = std::move(absolute);
  for (Weighed& one : weighing.wrong) {
    if (weighing.by_shares) one = {one.name, one.truth / total.truth, one.claimed / total.claimed};
  }
  if (total_differs && weighing.wrong.empty()) weighing.wrong_total = total;
}

}  // namespace

Weighing weigh(const TrueAccount& truth, const Claims& claims, bool counts_calls, bool only_leaves) {
  const std::vector<Pair> pairs = pairs_of(truth, claims, only_leaves);
  const Weighed total = total_of(pairs, truth, claims);
  const bool has_unit = claims.dimension == truth.dimension;
  const bool has_totals =
      std::ranges::any_of(claims.entries, [](const auto& named) { return named.second.total.has_value(); });
  Weighing weighing{.true_total = total.truth, .claimed_total = total.claimed};
  if (total.truth <= 0) return weighing;
  const bool is_measured = has_unit && (truth.basis == Basis::bytes ? !claims.is_sampled : counts_calls && has_totals);
  if (is_measured || total.claimed <= 0) {
    weigh_measured(pairs, truth, weighing);
  } else {
    const double usual = claims.dimension == Dimension::time
                             ? std::min(total.truth * kUsualSamplesInSecond, 2 * kUsualSamples)
                             : kUsualSamples;
    weighing.samples =
        std::min(claims.samples_per_weight ? total.claimed * *claims.samples_per_weight : usual, kMostTellingSamples);
    weigh_sampled(pairs, total, truth, has_unit, weighing);
  }
  const double scale = is_measured || total.claimed <= 0 ? 1 : total.truth / total.claimed;
  for (const Pair& pair : pairs) {
    const double claimed = pair.claimed * scale;
    weighing.deviation =
        std::max(weighing.deviation,
                 std::fabs(claimed - std::clamp(claimed, pair.allowed.low, pair.allowed.high)) / total.truth);
  }
  std::ranges::stable_sort(weighing.wrong, std::greater<>(), [](const Weighed& one) {
    return std::fabs(one.claimed - one.truth) / (one.claimed + one.truth);
  });
  return weighing;
}

bool must_show(double weight, const Weighing& weighing) {
  if (weight <= 0) return false;
  const double share = weight / (weight + weighing.true_total);
  if (weighing.samples <= 0) return share > kShareMargin;
  // As many samples as it would have had, were it there.
  return share_differs(0, exactly(share), std::min(weighing.samples / (1 - share), kMostTellingSamples));
}

}  // namespace tracegold
