#include "rules/expect_frame.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "model/frames.hpp"
#include "model/sample_count.hpp"
#include "model/stacks.hpp"
#include "numbers/sampling.hpp"
#include "numbers/unit_slip.hpp"
#include "rules/flame_picture.hpp"
#include "text/quoting.hpp"
#include "text/strings.hpp"
#include "text/suggestion.hpp"

namespace tracegold {
namespace {

bool matches(const FrameName& wanted, const std::string& name) {
  return !name.empty() && (name == wanted.name || (wanted.pattern && wanted.pattern->matches_all_of(name)));
}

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
  std::string subject;
  double wanted = 0;
  Interval written;                // for counted weights
  std::optional<Interval> margin;  // that the case sets
  Weight part;
  Weight whole;
  std::string (*spell)(double) = spell_share;
};

class FrameCheck {
 public:
  FrameCheck(const FrameExpectation& wanted, const Profile& profile, const RuleContext& context)
      : wanted_(wanted),
        profile_(profile),
        context_(context),
        graph_(*profile.document->calls),
        measure_(find_measure(profile, wanted.measure, wanted.line)),
        kind_(profile.roles.stacks.measures[measure_]),
        count_(count_samples(profile, measure_)),
        total_(total_weight(graph_, measure_)),
        frames_(wanted.frame ? select(*wanted.frame) : FrameSet{}),
        weight_(wanted.frame ? inclusive_weight(graph_, measure_, frames_) : total_),
        name_(wanted.frame ? in_quotes(wanted.frame->name) : "the profile") {}

  Findings run() {
    if (wanted_.absent) {
      check_absence();
    } else if (wanted_.frame) {
      if (wanted_.share) check_share();
      if (wanted_.ratio) check_ratio();
      if (findings_.empty() && weight_ == Weight{} && !wanted_.weight && !wanted_.calls && !wanted_.share)
        report_missing();
      if (wanted_.rank && weight_ != Weight{}) check_rank();
      if (wanted_.inside) check_inside();
      if (wanted_.calls) check_calls();
    }
    if (wanted_.weight) check_weight(*wanted_.weight);
    if (wanted_.min) check_bound(*wanted_.min, true);
    if (wanted_.max) check_bound(*wanted_.max, false);
    return std::move(findings_);
  }

 private:
  [[nodiscard]] FrameSet select(const FrameName& wanted) const {
    FrameSet frames;
    for (const std::string& name : profile_.roles.stacks.names) frames.push_back(matches(wanted, name));
    return frames;
  }

  [[nodiscard]] bool is_sampled() const { return count_.counting == Counting::sampled; }

  [[nodiscard]] double samples_in(Weight weight) const {
    if (!is_sampled()) return kSamplesOfTimes;
    return total_ > Weight{} ? std::round(count_.samples * approximately(weight) / approximately(total_)) : 0;
  }

  // Nothing where the profile has the function.
  [[nodiscard]] std::string hint_at(const FrameName& wanted) const {
    if (std::ranges::count(select(wanted), true) > 0) return "";
    return fmt::format("\nThe profile has no function {}.{}", in_quotes(wanted.name),
                       replace_all(suggest(wanted.name, profile_.roles.stacks.names), "Did you mean", "Is it"));
  }

  void fail(Rule rule, std::string message, std::string expected, std::string actual) {
    const auto node = std::ranges::find_if(
        graph_.nodes, [&](const CallGraph::Node& at) { return wanted_.frame && frames_[at.function]; });
    findings_.push_back(error(rule, {"", node != graph_.nodes.end() ? node->line : 0}, std::move(message)));
    findings_.back().expected = std::move(expected);
    findings_.back().actual = std::move(actual);
  }

  // Says so where they are too few. The numbers are of the samples that bear on the question.
  bool has_enough(double samples, double needed, std::string_view question) {
    if (!is_sampled() || samples >= needed) return true;
    const double in_all = std::ceil(samples > 0 ? needed * count_.samples / samples : needed);
    fail(Rule::case_samples,
         fmt::format("The profile has {}, too few to decide {}: {:.0f} are needed.\n{}",
                     counted(static_cast<size_t>(count_.samples), "sample"), question, in_all,
                     advice_on_samples(count_)),
         fmt::format("{:.0f}", in_all), fmt::format("{:.0f}", count_.samples));
    return false;
  }

  void report_missing() {
    if (!has_enough(count_.samples, kFewestSamples, fmt::format("whether {} occurs", name_))) return;
    fail(Rule::expect_count,
         fmt::format("{} should occur, but no stack with any weight has it.{}", name_, hint_at(*wanted_.frame)),
         "at least 1 time", "0");
  }

  void check_absence() {
    if (weight_ == Weight{}) {
      has_enough(count_.samples, kFewestSamples, fmt::format("that {} is absent", name_));
      return;
    }
    fail(Rule::expect_absent, fmt::format("{} should not occur, but weighs {}.", name_, spell_weight(weight_)),
         "not at all", spell_weight(weight_));
  }

  void check_share() {
    const double share = to_double(in_base_unit(*wanted_.share));
    Split split{"the share of " + name_, share, as_rounded(*wanted_.share), std::nullopt, weight_, total_};
    if (wanted_.margin) split.margin = {share - *wanted_.margin, share + *wanted_.margin};
    if (wanted_.of) {
      const FrameSet base = select(*wanted_.of);
      split.subject += " in " + in_quotes(wanted_.of->name);
      split.part = inclusive_weight(graph_, measure_, frames_, &base);
      split.whole = inclusive_weight(graph_, measure_, base);
    }
    check_split(split, wanted_.of);
  }

  void check_ratio() {
    const double ratio = to_double(wanted_.ratio->number);
    const Interval written = as_rounded(*wanted_.ratio);
    Split split{fmt::format("the ratio of {} to {}", name_, in_quotes(wanted_.to->name)),
                share_of_ratio(ratio),
                {share_of_ratio(written.low), share_of_ratio(written.high)},
                std::nullopt,
                weight_,
                weight_ + inclusive_weight(graph_, measure_, select(*wanted_.to)),
                spell_ratio};
    if (wanted_.margin)
      split.margin = {share_of_ratio(ratio * (1 - *wanted_.margin)), share_of_ratio(ratio * (1 + *wanted_.margin))};
    check_split(split, wanted_.to);
  }

  // Chance must stay within a margin that is set. Without one, it must not explain that the function is missing.
  static double needed_for(const Split& split) {
    return static_cast<double>(samples_needed([&](double samples) {
      const auto excludes = [&](double share) {
        return share <= 0 || share >= 1 || differs({share, samples}, split.wanted);
      };
      if (split.margin) return excludes(split.margin->low) && excludes(split.margin->high);
      return samples >= kFewestSamples && (split.wanted == 0 || differs({0, samples}, split.wanted));
    }));
  }

  void check_split(const Split& split, const std::optional<FrameName>& other) {
    const double samples = samples_in(split.whole);
    const bool has_whole = split.whole > Weight{};
    const double needed = needed_for(split);
    if (!has_enough(has_whole ? samples : count_.samples, needed, split.subject)) return;
    // No run has a share of exactly 0 or 100 % to go by: a few stray samples are always possible.
    constexpr double kStray = 0.005;
    const double truth = split.wanted == 0 ? kStray : std::min(split.wanted, 1 - kStray);
    const double judged = std::min(samples, std::max(kMostSamples, needed));
    const auto is_off = [&](double share) {
      return (share - truth) * (share - split.wanted) > 0 && differs({share, judged}, truth);
    };
    const Interval allowed = split.margin                         ? *split.margin
                             : count_.counting == Counting::exact ? split.written
                                                                  : plausible_shares(split.wanted, is_off);
    if (!has_whole) {
      fail(Rule::expect_share,
           fmt::format("There is no weight by which to judge {}.{}", split.subject, other ? hint_at(*other) : ""),
           split.spell(split.wanted), "none");
      return;
    }
    const double seen = approximately(split.part) / approximately(split.whole);
    const bool vanished = split.part == Weight{} && split.wanted > 0 && !split.margin;
    if (!vanished && overlap({seen, seen}, allowed)) return;
    fail(Rule::expect_share,
         fmt::format("T{} should be {}, but is {}. {} {} to {}.{}{}", split.subject.substr(1),
                     split.spell(split.wanted), split.spell(seen),
                     is_sampled() && !split.margin ? fmt::format("With {:.0f} samples, chance explains", samples)
                                                   : "The margin is",
                     split.spell(std::max(allowed.low, 0.0)), split.spell(std::min(allowed.high, 1.0)),
                     hint_at(*wanted_.frame), other ? hint_at(*other) : ""),
         split.spell(split.wanted), split.spell(seen));
    findings_.back().picture =
        flame_around(profile_, measure_, frames_, other ? std::nullopt : std::optional(split.wanted));
  }

  // By self weight, as in a profiler's list of top functions.
  void check_rank() {
    if (!has_enough(count_.samples, kFewestSamples, "the rank of " + name_)) return;
    Weight own;
    std::vector<Weight> others;
    for (const auto& [name, total] : totals_of(profile_, measure_).functions) {
      if (matches(*wanted_.frame, name)) own += total.self;
      if (!matches(*wanted_.frame, name)) others.push_back(total.self);
    }
    std::ranges::sort(others, std::greater<>());
    const auto rank = static_cast<size_t>(std::ranges::count_if(others, [&](Weight other) { return other > own; })) + 1;
    if (rank == *wanted_.rank) return;
    if (*wanted_.rank <= others.size() + 1 && is_sampled()) {
      // The function that it would have to pass, or fall behind.
      const Weight both = own + others[rank > *wanted_.rank ? *wanted_.rank - 1 : *wanted_.rank - 2];
      const double share = both > Weight{} ? approximately(own) / approximately(both) : 0;
      const auto needed = samples_needed([&](double samples) { return differs({share, samples}, 0.5); });
      if (!has_enough(samples_in(both), static_cast<double>(needed),
                      fmt::format("the rank of {}, which is {} in this run", name_, rank)))
        return;
    }
    fail(Rule::expect_rank,
         fmt::format("{} should have rank {} by self weight, but has rank {}.", name_, *wanted_.rank, rank),
         std::to_string(*wanted_.rank), std::to_string(rank));
  }

  [[nodiscard]] std::string stack_at(NodeIndex node) const {
    std::vector<std::string> names;
    for (; node != CallGraph::kNoParent; node = graph_.nodes[node].parent) {
      if (const std::string& name = profile_.roles.stacks.names[graph_.nodes[node].function]; !name.empty())
        names.push_back(name);
    }
    std::ranges::reverse(names);
    return in_quotes(join(names, " > "));
  }

  void check_inside() {
    const std::vector<bool> outside = reached_without(graph_, select(*wanted_.inside));
    const std::vector<Weight> weights = subtree_weights(graph_, measure_);
    Instances strays;
    for (NodeIndex node = 0; node < graph_.nodes.size(); ++node) {
      if (!frames_[graph_.nodes[node].function] || !outside[node] ||
          (graph_.calls.empty() && weights[node] == Weight{}))
        continue;
      strays.add([&] {
        return Example{{"", graph_.nodes[node].line},
                       graph_.calls.empty() ? fmt::format("The stack {} is not, and weighs {}.", stack_at(node),
                                                          spell_weight(weights[node]))
                                            : "A chain of calls reaches it from elsewhere."};
      });
    }
    strays.report(findings_, Rule::expect_inside, Severity::error,
                  fmt::format("{} should always be inside {}.{}", name_, in_quotes(wanted_.inside->name),
                              hint_at(*wanted_.inside)),
                  profile_.roles.stacks.complete ? "" : "This profiler can cut off or lose callers.");
  }

  void check_calls() {
    if (graph_.calls.empty()) refuse("This profile has stacks, and does not count calls.");
    std::uint64_t calls = 0;
    for (const CallGraph::Call& call : graph_.calls)
      calls += frames_[graph_.nodes[call.callee].function] ? call.count : 0;
    if (calls == *wanted_.calls) return;
    fail(Rule::expect_count,
         fmt::format("{} should be called {}, but is called {}.{}", name_, counted(*wanted_.calls, "time"),
                     counted(calls, "time"), hint_at(*wanted_.frame)),
         std::to_string(*wanted_.calls), std::to_string(calls));
  }

  [[noreturn]] void refuse(std::string message) const {
    throw Stop(error_stated_at(wanted_.line, Rule::case_selector, std::move(message)));
  }

  // The seconds or bytes that a weight of one stands for.
  [[nodiscard]] std::optional<Amount> step() const {
    if (kind_.unit != Unit::none) return Amount{parse_decimal("1").value(), kind_.unit};
    return wanted_.period && wanted_.period->unit != Unit::none ? wanted_.period : std::nullopt;
  }

  [[nodiscard]] std::string spell_weight(Weight weight) const {
    if (const auto one = step(); one && dimension(one->unit) == Dimension::time)
      return spell_seconds(approximately(weight) * to_double(in_base_unit(*one)));
    return to_string(weight).append(symbol(kind_.unit));
  }

  // A bare number is in the measure's own unit.
  [[nodiscard]] Weight weight_of(const Bound& bound) const {
    const Amount amount = bound.is_run
                              ? Amount{parse_decimal(spell_in(elapsed(context_.run.value()), Unit::s)).value(), Unit::s}
                              : bound.amount;
    if (amount.unit == Unit::none) return parse_weight(to_string(amount.number)).value();
    const auto one = step();
    if (!one || dimension(one->unit) != dimension(amount.unit)) {
      refuse(fmt::format(
          R"(The unit of the bound does not fit the measure {}. Give a bare number, or declare its "period" or "weight_unit" in "roles".)",
          in_quotes(graph_.measures[measure_].name)));
    }
    const auto exactly = kind_.unit != Unit::none ? convert(amount, kind_.unit) : std::nullopt;
    return parse_weight(exactly ? to_string(*exactly)
                                : fmt::format("{}", to_double(in_base_unit(amount)) / to_double(in_base_unit(*one))))
        .value_or(kImpossibleWeight);
  }

  void fail_bound(std::string_view relation, const Bound& bound, Interval fitting) {
    const std::string limit = (bound.is_run ? "the whole run, " : "") + spell_weight(weight_of(bound));
    const double seen = approximately(weight_);
    fail(Rule::expect_bounds,
         fmt::format("{} of {} should be {}{}, but is {}.{}{}", in_quotes(graph_.measures[measure_].name), name_,
                     relation, limit, spell_weight(weight_), unit_slip_hint({seen, seen}, fitting),
                     wanted_.frame ? hint_at(*wanted_.frame) : ""),
         std::string(relation) + limit, spell_weight(weight_));
  }

  void check_bound(const Bound& bound, bool is_minimum) {
    const Weight limit = weight_of(bound);
    if (is_minimum ? weight_ >= limit : weight_ <= limit) return;
    // A sampler that ticks at random, as py-spy does, may by chance have more samples than the run has periods.
    if (bound.is_run && is_sampled() && !count_differs(samples_in(weight_), samples_in(limit))) return;
    constexpr double kNear = 10;  // only the part of an open range that is next to the bound speaks for a unit slip
    const double edge = approximately(limit);
    fail_bound(is_minimum ? "at least " : "at most ", bound,
               is_minimum ? Interval{edge, edge * kNear} : Interval{edge / kNear, edge});
  }

  void check_weight(const Bound& bound) {
    const Weight wanted = weight_of(bound);
    const double expected = approximately(wanted);
    const double seen = approximately(weight_);
    bool holds = weight_ == wanted;
    if (count_.counting != Counting::exact && expected > 0) {
      const double samples = samples_in(wanted);
      const double needed = wanted_.margin ? static_cast<double>(samples_needed(
                                                 [&](double n) { return count_differs(n * (1 + *wanted_.margin), n); }))
                                           : kFewestSamples;
      const double judged = std::min(samples, kMostSamples);
      holds = !count_differs(judged * seen / expected, judged);
      if (holds && !has_enough(samples, needed, "the weight of " + name_)) return;
    }
    if (wanted_.margin) holds = std::abs(seen - expected) <= *wanted_.margin * expected;
    if (!holds)
      fail_bound(count_.counting == Counting::exact && !wanted_.margin ? "" : "about ", bound,
                 {expected / 2, expected * 2});
  }

  const FrameExpectation& wanted_;
  const Profile& profile_;
  const RuleContext& context_;
  const CallGraph& graph_;
  size_t measure_;
  MeasureKind kind_;
  SampleCount count_;
  Weight total_;
  FrameSet frames_;
  Weight weight_;
  std::string name_;
  Findings findings_;
};

}  // namespace

void check_frame_expectation(const FrameExpectation& expectation, const Profile& profile, const RuleContext& context,
                             Verdict& verdict) {
  Findings findings =
      profile.document->calls
          ? FrameCheck(expectation, profile, context).run()
          : Findings{
                error(Rule::case_selector, {},
                      R"(A frame or total is expected, but the output has no stacks. Expect an "event" or a "row".)")};
  for (Finding& finding : findings) finding.stated_line = expectation.line;
  append(verdict.findings, std::move(findings), profile.file);
  ++verdict.looked_at["expect"];
}

}  // namespace tracegold
