// Compares the shares of two runs' call paths, within what sampling explains.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "compare/differences.hpp"
#include "compare/stack_shape.hpp"
#include "model/sample_count.hpp"
#include "numbers/sampling.hpp"
#include "text/contrast.hpp"
#include "text/quoting.hpp"
#include "text/strings.hpp"

namespace tracegold {
namespace {

std::optional<std::string> detail_of(const Shape& shape, Shape::NodeId node, std::string_view key) {
  for (const auto& [field, value] : details_in(shape.head(node).text)) {
    if (field == key) return value;
  }
  return std::nullopt;
}

double number_of(const Shape& shape, Shape::NodeId node, std::string_view key, Unit unit) {
  const auto amount = parse_amount(detail_of(shape, node, key).value_or(""));
  const double number = amount && amount->unit == unit ? to_double(in_base_unit(*amount)) : -1;
  if (number >= 0 && std::isfinite(number) && (unit != Unit::percent || number <= 1)) return number;
  throw Stop(Rule::golden_unreadable, {"", shape.node(node).line},
             fmt::format("This line has no valid {}.", in_quotes(key)));
}

struct Side {
  Side(const Shape& written, const ShareDetail* detail)
      : shape(detail != nullptr ? detail->all_paths : written),
        top(shape.roots[0].node),
        timed(name_in(shape.head(top).text) == "timed"),
        samples(timed ? kSamplesOfTimes : number_of(shape, top, "samples", Unit::none)),
        unlisted(detail != nullptr ? 0 : kLeastShare) {}

  [[nodiscard]] double share(Shape::NodeId node) const { return number_of(shape, node, "share", Unit::percent); }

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
    if (at_fault_.empty()) return findings;
    FlameGraph picture;
    draw_callees({expected_.top, actual_.top}, 0, picture);
    for (size_t i = of_measure; i < findings.size(); ++i) findings[i].picture = picture;
    return findings;
  }

 private:
  // One call path, on the sides that have it.
  using Nodes = std::pair<std::optional<Shape::NodeId>, std::optional<Shape::NodeId>>;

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
                              nodes.second ? actual_.share(*nodes.second) : 0, at_fault_.contains(nodes)};
      if (nodes.first || frame.at_fault) frame.expected = nodes.first ? expected_.share(*nodes.first) : 0;
      if (!frame.at_fault && std::max(frame.actual, frame.expected.value_or(0)) < kLeastShare) continue;
      picture.frames.push_back(std::move(frame));
      draw_callees(nodes, depth + 1, picture);
    }
  }

  void compare_callees(Shape::NodeId first, Shape::NodeId second) {
    const std::map<std::string_view, Nodes> callees = callees_of({first, second});
    for (const auto& callee : callees) long_names_.add(unescape_field(callee.first));
    for (const auto& [name, nodes] : callees) {
      path_.push_back(unescape_field(name));
      compare_path(nodes.first, nodes.second, expected_.shape.node(nodes.first.value_or(first)).line);
      path_.pop_back();
    }
  }

  // What is below a path that differs follows from that, and is not listed.
  void compare_path(std::optional<Shape::NodeId> first, std::optional<Shape::NodeId> second, std::uint32_t line) {
    double was = first ? expected_.share(*first) : 0;
    double is = second ? actual_.share(*second) : 0;
    if (!first) was = std::min(is, expected_.unlisted);
    if (!second) is = std::min(was, actual_.unlisted);
    if (!is_off(was, is)) {
      if (first && second) compare_callees(*first, *second);
      return;
    }
    at_fault_.emplace(first, second);
    deepest_fault_ = std::max(deepest_fault_, path_.size());
    const std::string name = long_names_.quoted(path_.back());
    const std::string caller = path_.size() > 1 ? long_names_.quoted(path_[path_.size() - 2]) : "the top of the stacks";
    Difference difference{
        Rule::diff_share, {abridge(join(path_, " > "), kLongestCallPath)}, line, "", spell_share(was), spell_share(is),
        path_.back()};
    if (!first) {
      difference.rule = Rule::diff_extra;
      difference.message = fmt::format("{} is new below {}, with a share of {}.", name, caller, spell_share(is));
      difference.expected.reset();
    } else if (!second) {
      difference.rule = Rule::diff_missing;
      difference.message =
          fmt::format("{} is gone from below {}, where its share was {}.", name, caller, spell_share(was));
      difference.actual.reset();
    } else {
      const Interval allowed = plausible_shares(was, [&](double share) { return is_off(was, share); });
      difference.message = fmt::format(
          "The share of {} was {}, and is {}. {} {} to {}.", name, spell_share(was), spell_share(is),
          margin_ || actual_.timed
              ? "The margin is"
              : fmt::format("With {:.0f} and {:.0f} samples, chance explains", expected_.samples, actual_.samples),
          spell_share(allowed.low), spell_share(allowed.high));
    }
    differences_.add(std::move(difference));
  }

  const Side& expected_;
  const Side& actual_;
  std::optional<double> margin_;
  std::vector<std::string> path_;
  LongNames long_names_;
  Differences differences_;
  std::set<Nodes> at_fault_;
  size_t deepest_fault_ = 0;
};

}  // namespace

bool has_shares(const Shape& shape) {
  if (shape.roots.size() != 1) return false;
  const std::string& head = shape.head(shape.roots[0].node).text;
  return head.starts_with("sampled  measure=") || head.starts_with("timed  measure=");
}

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
  if (was.samples != is.samples) return {lack};
  // These may be copies of one recording, in which chance has no part.
  Findings findings = ShareComparer(Side(expected, nullptr), Side(actual, nullptr), 0.0, listing).run();
  lack.severity = Severity::warning;
  lack.message += "\nBoth have the same number, so they were compared exactly.";
  findings.push_back(std::move(lack));
  return findings;
}

}  // namespace tracegold
