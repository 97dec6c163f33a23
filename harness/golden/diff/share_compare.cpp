// Compares the shares of two runs' call paths, within what sampling explains.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "base/numbers/sampling.hpp"
#include "base/text/contrast.hpp"
#include "base/text/quoting.hpp"
#include "base/text/strings.hpp"
#include "golden/diff/differences.hpp"
#include "golden/shape/share_paths.hpp"
#include "golden/shape/stack_shape.hpp"
#include "model/stacks/sample_count.hpp"

namespace tracegold {
namespace {

struct Side {
  Side(const Shape& written, const ShareDetail* detail)
      : shape(detail != nullptr ? detail->all_paths : written),
        top(shape.roots.back().node),
        timed(name_in(shape.head(top).text) == "timed"),
        samples(timed ? kSamplesOfTimes : samples_in(shape)),
        unlisted(detail != nullptr ? 0 : kLeastShare) {}

  [[nodiscard]] double share(Shape::NodeId node) const { return share_at(shape, node); }

  const Shape& shape;
  Shape::NodeId top;
  bool timed;
  double samples;
  double unlisted;  // the most that a path can weigh which it does not have
};

// How many samples each of two runs needs, so that chance stays within the margin for every path of this side.
std::uint64_t needed_for(const Side& side, std::optional<double> margin) {
  if (side.timed) return 0;
  if (!margin) return static_cast<std::uint64_t>(kFewestSamples);
  double hardest = kLeastShare;  // the nearest to a half
  for (std::vector<Shape::NodeId> pending{side.top}; !pending.empty();) {
    const Shape::Runs& callees = side.shape.node(pending.back()).children;
    pending.pop_back();
    for (const Shape::Run& callee : callees) {
      hardest = std::max(hardest, std::min(side.share(callee.node), 1 - side.share(callee.node)));
      pending.push_back(callee.node);
    }
  }
  return samples_needed([&](double samples) {
    return differs(SampledShare{hardest, samples}, SampledShare{std::min(hardest + *margin, 1.0), samples});
  });
}

Finding too_few(std::string_view whose, double samples, std::uint64_t needed, std::string_view advice) {
  Finding finding = error(Rule::case_samples, {},
                          fmt::format("{} has {}, too few to compare shares: {} are needed.\n{}", whose,
                                      counted(static_cast<size_t>(samples), "sample"), needed, advice));
  finding.expected = std::to_string(needed);
  finding.actual = fmt::format("{:.0f}", samples);
  return finding;
}

class ShareComparer {
 public:
  ShareComparer(const Side& expected, const Side& actual, std::optional<double> margin, Listing listing)
      : expected_(expected), actual_(actual), margin_(margin), differences_(Differences::needed_for(listing)) {}

  Findings run() {
    const auto measure = [](const Side& side) { return detail_of(side.shape, side.top, "measure").value_or(""); };
    if (measure(expected_) != measure(actual_)) {
      differences_.add({Rule::diff_value,
                        {},
                        expected_.shape.node(expected_.top).line,
                        fmt::format("The measure changed: {}.", spell_change(measure(expected_), measure(actual_), "")),
                        measure(expected_),
                        measure(actual_),
                        "measure"});
    }
    const size_t of_measure = differences_.size();
    compare_callees(expected_.top, actual_.top);
    Findings findings = differences_.finish();
    if (findings.empty() && !doubt_.empty()) {
      findings.push_back(warning(Rule::case_samples, {},
                                 fmt::format("With {:.0f} and {:.0f} samples there are too few to tell whether {}.\n{}",
                                             expected_.samples, actual_.samples, doubt_, advice_on_samples({}))));
    }
    if (deepest_fault_ == 0) return findings;
    if (!differences_.full()) tell_moves(findings);  // else a callee may have no finding
    FlameGraph picture;
    draw_callees({expected_.top, actual_.top}, 0, picture);
    for (size_t i = of_measure; i < findings.size(); ++i) findings[i].picture = picture;
    return findings;
  }

 private:
  // One call path, on the sides that have it.
  using Nodes = std::pair<std::optional<Shape::NodeId>, std::optional<Shape::NodeId>>;

  // A function that is gone from below a caller, or new there.
  struct LoneCallee {
    std::string caller;  // as a message names it
    size_t finding;
  };
  struct Whereabouts {
    std::vector<LoneCallee> gone;
    std::vector<LoneCallee> added;
  };

  // As it was and as it is. A side that lacks the path may have as much of it as is too light to be listed.
  [[nodiscard]] std::pair<double, double> shares_of(const Nodes& nodes) const {
    const double was = nodes.first ? expected_.share(*nodes.first) : 0;
    const double is = nodes.second ? actual_.share(*nodes.second) : 0;
    return {nodes.first ? was : std::min(is, expected_.unlisted), nodes.second ? is : std::min(was, actual_.unlisted)};
  }

  [[nodiscard]] bool is_at_fault(const Nodes& nodes) const {
    const auto [was, is] = shares_of(nodes);
    return is_off(was, is);
  }

  [[nodiscard]] bool is_off(double was, double is) const {
    constexpr double kRounding = 1e-9;
    if (margin_) return std::abs(was - is) > *margin_ + kRounding;
    return differs(SampledShare{was, std::min(expected_.samples, kMostSamples)},
                   SampledShare{is, std::min(actual_.samples, kMostSamples)});
  }

  [[nodiscard]] std::map<std::string_view, Nodes> callees_of(const Nodes& caller) const {
    std::map<std::string_view, Nodes> callees;
    if (caller.first) {
      for (const Shape::Run& run : expected_.shape.node(*caller.first).children)
        callees[name_in(expected_.shape.head(run.node).text)].first = run.node;
    }
    if (caller.second) {
      for (const Shape::Run& run : actual_.shape.node(*caller.second).children)
        callees[name_in(actual_.shape.head(run.node).text)].second = run.node;
    }
    return callees;
  }

  void draw_callees(const Nodes& caller, size_t depth, FlameGraph& picture) const {
    constexpr size_t kLevelsBelow = 3;
    if (depth >= deepest_fault_ + kLevelsBelow) return;
    for (const auto& [name, nodes] : callees_of(caller)) {
      FlameGraph::Frame frame{abridge(unescape_field(name)), depth, std::nullopt,
                              nodes.second ? actual_.share(*nodes.second) : 0, is_at_fault(nodes)};
      if (nodes.first || frame.at_fault) frame.expected = nodes.first ? expected_.share(*nodes.first) : 0;
      if (!frame.at_fault && std::max(frame.actual, frame.expected.value_or(0)) < kLeastShare) continue;
      picture.frames.push_back(std::move(frame));
      draw_callees(nodes, depth + 1, picture);
    }
  }

  void compare_callees(Shape::NodeId first, Shape::NodeId second) {
    const std::map<std::string_view, Nodes> callees = callees_of({first, second});
    const size_t before = differences_.size();
    for (const auto& callee : callees) long_names_.add(unescape_field(callee.first));
    for (const auto& [name, nodes] : callees) {
      path_.push_back(unescape_field(name));
      compare_path(nodes.first, nodes.second, expected_.shape.node(nodes.first.value_or(first)).line);
      path_.pop_back();
    }
    if (differences_.size() == before) compare_own_share(first, second);
  }

  // This shows a change that is spread over paths which are each too light to tell.
  void compare_own_share(Shape::NodeId first, Shape::NodeId second) {
    if (path_.empty() || detail_of(expected_.shape, expected_.top, kWithoutSelf)) return;
    const double was = self_at(expected_.shape, first);
    const double is = self_at(actual_.shape, second);
    note_doubt(was, is, "has kept its own share");
    if (!is_off(was, is)) return;
    deepest_fault_ = std::max(deepest_fault_, path_.size());

    differences_.add(
        {Rule::diff_share,
         {abridge(join(path_, " > "), kLongestCallPath)},
         expected_.shape.node(first).line,
         fmt::format("The own share of {} was {}, and is {}. Light callees have {} the rest.",
                     long_names_.quoted(path_.back()), spell_share(was), spell_share(is), is > was ? "lost" : "gained"),
         spell_share(was),
         spell_share(is),
         path_.back()});
  }

  // Where a move of 15 points, or the loss of a function of 10 %, is not yet ruled out.
  void note_doubt(double was, double is, std::string_view claim) {
    constexpr double kTellingMove = 0.15;
    constexpr double kLeastTellingShare = 0.06;  // what a golden may have of a function of 10 %
    constexpr double kDeviationsOfDoubt = 2.3;
    if (margin_ || expected_.timed || actual_.timed || !doubt_.empty() || is_off(was, is)) return;
    const double deviation = std::sqrt(was * (1 - was) / expected_.samples + is * (1 - is) / actual_.samples);
    const bool may_have_moved = was != is && std::abs(was - is) + kDeviationsOfDoubt * deviation >= kTellingMove;
    if (may_have_moved || (was >= kLeastTellingShare && is < was / 4))
      doubt_ = fmt::format("{} {}: it was {}, and is {}", long_names_.quoted(path_.back()), claim, spell_share(was),
                           spell_share(is));
  }

  [[nodiscard]] std::string caller_on(const std::vector<std::string>& path) const {
    return path.size() > 1 ? long_names_.quoted(path[path.size() - 2]) : "the top of the stacks";
  }

  // Remembers the end of a path for the picture and for `tell_moves`, and says what became of it.
  std::string note_change(const std::vector<std::string>& path, const Nodes& nodes) {
    deepest_fault_ = std::max(deepest_fault_, path.size());
    const auto [was, is] = shares_of(nodes);
    const std::string name = long_names_.quoted(path.back());
    const std::string caller = caller_on(path);
    if (nodes.first && nodes.second)
      return fmt::format("The share of {} was {}, and is {}.", name, spell_share(was), spell_share(is));
    Whereabouts& whereabouts = lone_callees_[path.back()];
    (nodes.first ? whereabouts.gone : whereabouts.added).push_back({caller, differences_.size()});
    return nodes.first
               ? fmt::format("{} is gone from below {}, where its share was {}.", name, caller, spell_share(was))
               : fmt::format("{} is new below {}, with a share of {}.", name, caller, spell_share(is));
  }

  // A line on the deepest callee that accounts for most of the change of the present path. Empty where none does.
  std::string blame_callee(Nodes nodes) {
    const auto change_of = [&](const Nodes& of) {
      const auto [was, is] = shares_of(of);
      return is - was;
    };
    const double whole = change_of(nodes);
    std::vector<std::string> path = path_;
    while (nodes.first && nodes.second) {
      const std::map<std::string_view, Nodes> callees = callees_of(nodes);
      const auto most =
          std::ranges::max_element(callees, {}, [&](const auto& callee) { return change_of(callee.second) / whole; });
      if (most == callees.end() || 2 * change_of(most->second) / whole <= 1 || !is_at_fault(most->second)) break;
      for (const auto& callee : callees) long_names_.add(unescape_field(callee.first));
      path.push_back(unescape_field(most->first));
      nodes = most->second;
    }
    return path.size() == path_.size() ? "" : "\nMost of the change is in a callee. " + note_change(path, nodes);
  }

  void tell_moves(Findings& findings) const {
    for (const auto& [name, whereabouts] : lone_callees_) {
      if (whereabouts.gone.size() != 1 || whereabouts.added.size() != 1) continue;
      const LoneCallee& from = whereabouts.gone[0];
      const LoneCallee& to = whereabouts.added[0];
      if (from.caller == to.caller) continue;
      for (const size_t finding : {from.finding, to.finding}) {
        findings[finding].message += fmt::format("\n{} seems to have moved from below {} to below {}.",
                                                 long_names_.quoted(name), from.caller, to.caller);
      }
    }
  }

  // What is below a path that differs follows from that, and has no finding of its own.
  void compare_path(std::optional<Shape::NodeId> first, std::optional<Shape::NodeId> second, std::uint32_t line) {
    const std::pair<double, double> shares = shares_of({first, second});
    const double was = shares.first;
    const double is = shares.second;
    note_doubt(was, is, "has kept its share");
    if (!is_off(was, is)) {
      if (first && second) compare_callees(*first, *second);
      return;
    }
    Difference difference{Rule::diff_share,
                          {abridge(join(path_, " > "), kLongestCallPath)},
                          line,
                          note_change(path_, {first, second}),
                          spell_share(was),
                          spell_share(is),
                          path_.back()};
    if (!first) {
      difference.rule = Rule::diff_extra;
      difference.expected.reset();
    } else if (!second) {
      difference.rule = Rule::diff_missing;
      difference.actual.reset();
    } else {
      const Interval allowed = plausible_shares(was, [&](double share) { return is_off(was, share); });
      difference.message += fmt::format(
          " {} {} to {}.{}",
          margin_ || actual_.timed
              ? "The margin is"
              : fmt::format("With {:.0f} and {:.0f} samples, chance explains", expected_.samples, actual_.samples),
          spell_share(allowed.low), spell_share(allowed.high), blame_callee({first, second}));
    }
    differences_.add(std::move(difference));
  }

  const Side& expected_;
  const Side& actual_;
  std::optional<double> margin_;
  std::vector<std::string> path_;
  LongNames long_names_;
  Differences differences_;
  std::map<std::string, Whereabouts> lone_callees_;  // by name
  size_t deepest_fault_ = 0;
  std::string doubt_;
};

}  // namespace

bool has_shares(const Shape& shape) {
  if (shape.roots.empty()) return false;
  const std::string& head = shape.head(shape.roots.back().node).text;
  return head.starts_with("sampled  measure=") || head.starts_with("timed  measure=");
}

bool is_doubt_of_shares(const Finding& finding) { return finding.rule == Rule::case_samples && !finding.expected; }

std::optional<Finding> lack_of_samples(const Shape& shape, const ShareDetail& detail) {
  const Side side(shape, &detail);
  const std::uint64_t needed = needed_for(side, detail.margin);
  if (side.samples >= static_cast<double>(needed)) return std::nullopt;
  return too_few("The profile", side.samples, needed, detail.advice);
}

Findings compare_shares(const Shape& expected, const ShareDetail* of_expected, const Shape& actual,
                        const ShareDetail* of_actual, Listing listing) {
  const Side was(expected, of_expected);
  const Side is(actual, of_actual);
  const ShareDetail* detail = of_actual != nullptr ? of_actual : of_expected;
  const std::optional<double> margin = detail != nullptr ? detail->margin : std::nullopt;
  const std::uint64_t needed = needed_for(was, margin);
  if (std::min(was.samples, is.samples) >= static_cast<double>(needed))
    return ShareComparer(was, is, margin, listing).run();

  Finding lack =
      is.samples < static_cast<double>(needed)
          ? too_few("The profile", is.samples, needed, detail != nullptr ? detail->advice : advice_on_samples({}))
          : too_few("The golden", was.samples, needed, "Write it again from a longer run.");
  if (is.samples >= static_cast<double>(needed)) lack.key = kOfGolden;
  if (was.samples != is.samples) return {lack};
  // These may be copies of one recording, in which chance has no part.
  Findings findings = ShareComparer(Side(expected, nullptr), Side(actual, nullptr), 0.0, listing).run();
  lack.severity = Severity::warning;
  lack.message += "\nBoth have the same number, so they were compared exactly.";
  findings.push_back(std::move(lack));
  return findings;
}

}  // namespace tracegold
