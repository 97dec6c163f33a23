// Expectations on a function's weight beside that of others: its share, a ratio and its rank.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/numbers/sampling.hpp"
#include "base/text/quoting.hpp"
#include "checks/expect/flame_picture.hpp"
#include "checks/expect/frame_check.hpp"
#include "model/stacks/stacks.hpp"

namespace tracegold {
namespace {

// What a number as it is written stands for: "75%" is 0.745 to 0.755.
Interval as_rounded(const Amount& amount) {
  const double half = std::pow(10.0, amount.number.last_place) / 2 * size_of(amount.unit);
  const double value = to_double(in_base_unit(amount));
  return {value - half, value + half};
}

double share_of_ratio(double ratio) { return std::max(ratio, 0.0) / (1 + std::max(ratio, 0.0)); }
std::string spell_ratio(double share) { return share < 1 ? fmt::format("{:.3g}", share / (1 - share)) : "infinite"; }

// A share that the case states, or a ratio a : b as the share of a in both.
struct Split {
  std::string subject;  // without its article: `share of "heavy"`
  double wanted = 0;
  Interval written;                // for counted weights
  std::optional<Interval> margin;  // that the case sets
  Weight part;
  Weight whole;
  std::string (*spell)(double) = spell_share;
};

// Chance must stay within a margin that is set. Without one, it must not explain that the function is missing.
double needed_for(const Split& split) {
  return static_cast<double>(samples_needed([&](double samples) {
    const auto excludes = [&](double share) {
      return share <= 0 || share >= 1 || differs({share, samples}, split.wanted);
    };
    if (split.margin) return excludes(split.margin->low) && excludes(split.margin->high);
    return samples >= kFewestSamples && (split.wanted == 0 || differs({0, samples}, split.wanted));
  }));
}

void check_split(FrameCheck& check, const Split& split, const std::optional<SampleChoice>& other) {
  const double samples = check.samples_in(split.whole);
  const bool has_whole = split.whole > Weight{};
  const double needed = needed_for(split);
  if (!check.has_enough(has_whole ? samples : check.count.samples, needed, "the " + split.subject)) return;
  // No run has a share of exactly 0 or 100 % to go by: a few stray samples are always possible.
  constexpr double kStray = 0.005;
  const double truth = split.wanted == 0 ? kStray : std::min(split.wanted, 1 - kStray);
  const double judged = std::min(samples, std::max(kMostSamples, needed));
  const auto is_off = [&](double share) {
    return (share - truth) * (share - split.wanted) > 0 && differs({share, judged}, truth);
  };
  const Interval allowed = split.margin                              ? *split.margin
                           : check.count.counting == Counting::exact ? split.written
                                                                     : plausible_shares(split.wanted, is_off);
  if (!has_whole) {
    check.fail(Rule::expect_share,
               fmt::format("There is no weight by which to judge the {}.{}", split.subject,
                           other ? check.hint_at(*other) : ""),
               split.spell(split.wanted), "none");
    return;
  }
  const double seen = approximately(split.part) / approximately(split.whole);
  const bool vanished = split.part == Weight{} && split.wanted > 0 && !split.margin;
  if (!vanished && overlap({seen, seen}, allowed)) return;
  check.fail(
      Rule::expect_share,
      fmt::format("The {} should be {}, but is {}. {} {} to {}.{}{}", split.subject, split.spell(split.wanted),
                  split.spell(seen),
                  check.is_sampled() && !split.margin ? fmt::format("With {:.0f} samples, chance explains", samples)
                                                      : "The margin is",
                  split.spell(std::max(allowed.low, 0.0)), split.spell(std::min(allowed.high, 1.0)),
                  check.hint_at(check.wanted), other ? check.hint_at(*other) : ""),
      split.spell(split.wanted), split.spell(seen));
  const bool is_ratio = split.spell == spell_ratio;
  if (check.wanted.needs_stacks() || (other && !is_ratio && other->needs_stacks())) return;
  check.findings.back().picture =
      flame_around(check.profile, check.measure, check.frames, is_ratio ? std::nullopt : std::optional(split.wanted),
                   other && !is_ratio ? check.select(other->frame.value()) : FrameSet{});
}

// Calls tell what a function costs in all, but not which part of that is below a caller further up.
void warn_if_called_elsewhere(FrameCheck& check, const FrameSet& base) {
  if (check.graph.calls.empty()) return;
  const std::vector<bool> outside = reached_without(check.graph, base);
  for (NodeIndex node = 0; node < outside.size(); ++node) {
    const FunctionIndex function = check.graph.nodes[node].function;
    if (!check.frames[function] || base[function] || !outside[node]) continue;
    return check.findings.push_back(warning(
        Rule::check_partial, {"", check.graph.nodes[node].line},
        fmt::format("{} is also called from outside {}, and this profile has no whole stacks to tell the two apart.\n"
                    "All of its weight was counted, so the true share is smaller. A \"ratio\" says what is checked.",
                    check.name, spell_choice(*check.wanted.of))));
  }
}

}  // namespace

void check_frame_share(FrameCheck& check) {
  const double share = to_double(in_base_unit(*check.wanted.share));
  Split split{
      "share of " + check.name, share, as_rounded(*check.wanted.share), std::nullopt, check.weight, check.total};
  if (check.wanted.margin) split.margin = {share - *check.wanted.margin, share + *check.wanted.margin};
  if (check.wanted.of) {
    const SampleChoice& base = *check.wanted.of;
    split.subject += " in " + spell_choice(base);
    split.part = weight_of_choice(check.profile, check.measure, check.wanted, base);
    split.whole = weight_of_choice(check.profile, check.measure, base);
    if (split.whole > Weight{} && base.frame) warn_if_called_elsewhere(check, check.select(*base.frame));
  }
  check_split(check, split, check.wanted.of);
}

void check_frame_ratio(FrameCheck& check) {
  const double ratio = to_double(check.wanted.ratio->number);
  const Interval written = as_rounded(*check.wanted.ratio);
  Split split{fmt::format("ratio of {} to {}", check.name, spell_choice(*check.wanted.to)),
              share_of_ratio(ratio),
              {share_of_ratio(written.low), share_of_ratio(written.high)},
              std::nullopt,
              check.weight,
              check.weight + weight_of_choice(check.profile, check.measure, *check.wanted.to),
              spell_ratio};
  if (check.wanted.margin)
    split.margin = {share_of_ratio(ratio * (1 - *check.wanted.margin)),
                    share_of_ratio(ratio * (1 + *check.wanted.margin))};
  check_split(check, split, check.wanted.to);
}

// By self weight, as in a profiler's list of top functions.
void check_frame_rank(FrameCheck& check) {
  if (!check.has_enough(check.count.samples, kFewestSamples, "the rank of " + check.name)) return;
  Weight own;
  std::vector<Weight> others;
  for (const auto& [name, total] : totals_of(check.profile, check.measure).functions) {
    if (is_named(*check.wanted.frame, name)) {
      own += total.self;
    } else {
      others.push_back(total.self);
    }
  }
  std::ranges::sort(others, std::greater<>());
  const auto rank = static_cast<size_t>(std::ranges::count_if(others, [&](Weight other) { return other > own; })) + 1;
  if (rank == *check.wanted.rank) return;
  if (*check.wanted.rank <= others.size() + 1 && check.is_sampled()) {
    // The function that it would have to pass, or fall behind.
    const Weight both = own + others[rank > *check.wanted.rank ? *check.wanted.rank - 1 : *check.wanted.rank - 2];
    const double share = both > Weight{} ? approximately(own) / approximately(both) : 0;
    const auto needed = samples_needed([&](double samples) { return differs({share, samples}, 0.5); });
    if (!check.has_enough(check.samples_in(both), static_cast<double>(needed),
                          fmt::format("the rank of {}, which is {} in this run", check.name, rank)))
      return;
  }
  check.fail(
      Rule::expect_rank,
      fmt::format("{} should have rank {} by self weight, but has rank {}.", check.name, *check.wanted.rank, rank),
      std::to_string(*check.wanted.rank), std::to_string(rank));
}

}  // namespace tracegold
