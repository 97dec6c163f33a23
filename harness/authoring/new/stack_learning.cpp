#include "authoring/new/stack_learning.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "base/numbers/sampling.hpp"
#include "base/text/quoting.hpp"
#include "base/text/strings.hpp"
#include "case/case_output.hpp"
#include "input/dialects/load.hpp"
#include "model/stacks/call_tree.hpp"
#include "model/stacks/frames.hpp"
#include "model/stacks/sample_count.hpp"
#include "model/stacks/stacks.hpp"

namespace tracegold {
namespace {

// A later run may have fewer samples than any of these.
constexpr double kSafeSamples = kFewestSamples * 1.2;
// The fewest samples tell that a function with this share is missing.
constexpr double kTellingShare = 0.15;
// A slow or busy machine stays within this factor of the usual total, and a period that is ten times off does not.
constexpr double kTotalFactor = 5;
// Of the total in a second. A busy machine gives a workload less of a core, and never more than it had.
constexpr double kLeastRate = 0.3;
constexpr double kMostRate = 1.5;
// With fewer, the workload hardly spends scripted time, and its samples show little.
constexpr double kFewestScriptedSamples = 5;
// Below a lighter root, the golden would leave out most of the profile.
constexpr double kLeastRootShare = 0.5;
constexpr size_t kMostRootsTried = 20;
constexpr size_t kMostProposed = 4;

// For shares that differ between runs by more than chance, as a compiler's choices make them. A reversed 3:1 is 50
// points.
constexpr const char* kWideMargin = "25%";

enum class Allowance : std::uint8_t { sampling, timing, wide };

// That bare weights are samples is only a convention, which the runs can refute.
Counting known_counting(const Profile& profile) {
  const CallGraph& graph = *profile.document->calls;
  const Counting counting = profile.roles.stacks.measures[graph.main_measure].counting;
  return counting == Counting::sampled ? graph.measures[graph.main_measure].kind.counting : counting;
}

// "timed" is declared only where nothing says yet how the weights were counted, or where "exact" was refuted.
bool can_use(Allowance allowance, Counting counting) {
  if (allowance == Allowance::timing) return counting != Counting::sampled && counting != Counting::timed;
  return counting != Counting::exact;
}

class StackLearner {
 public:
  StackLearner(const std::vector<Inspected>& runs, const std::vector<std::vector<Rewrite>>& rewrites,
               const Limits& limits)
      : runs_(runs),
        rewrites_(rewrites),
        limits_(limits),
        profile_(*runs[0].profile),
        graph_(*profile_.document->calls),
        counting_(known_counting(profile_)) {
    for (const Inspected& run : runs) totals_.push_back(totals_of(*run.profile, find_measure(*run.profile, "", 0)));
  }

  std::variant<Lesson, std::string> run(bool scripted) {
    if (scripted && fewest_samples("") >= kFewestScriptedSamples) {
      if (auto lesson = with_exact_tree("")) return *lesson;
    }
    if (counting_ == Counting::exact || counting_ == Counting::unknown) {
      for (const std::string& root : possible_roots(counting_ == Counting::exact ? 0 : kLeastRootShare)) {
        if (auto lesson = with_exact_tree(root)) return *lesson;
      }
    }
    if (fewest_samples("") < kSafeSamples) {
      return fmt::format("a run had only {}, and {:.0f} are needed to judge shares. {}",
                         counted(static_cast<size_t>(fewest_samples("")), "sample"), kSafeSamples,
                         advice_on_samples(count_samples(profile_, graph_.main_measure)));
    }
    for (const Allowance allowance : {Allowance::sampling, Allowance::timing, Allowance::wide}) {
      if (!can_use(allowance, counting_)) continue;
      for (const std::string& root : possible_roots(kLeastRootShare)) {
        // Below a function that calls nothing of weight, a golden would only say 100 %.
        if (fewest_samples(root) < kSafeSamples || telling_functions(root).empty()) continue;
        if (auto lesson = with_shares(root, allowance)) return *lesson;
      }
    }
    return "its shares differ between runs by more than sampling explains";
  }

 private:
  [[nodiscard]] double share_in(size_t run, const std::string& function, const std::string& root = "") const {
    const auto weight = [&](const std::string& name) {
      const auto found = totals_[run].functions.find(name);
      if (name.empty()) return approximately(totals_[run].total);
      return found == totals_[run].functions.end() ? 0 : approximately(found->second.inclusive);
    };
    return weight(root) > 0 ? std::min(weight(function) / weight(root), 1.0) : 0;
  }

  [[nodiscard]] double fewest_samples(const std::string& root) const {
    double fewest = kMostSamples;
    for (size_t run = 0; run < runs_.size(); ++run) {
      const SampleCount count = count_samples(*runs_[run].profile, find_measure(*runs_[run].profile, "", 0));
      if (count.counting == Counting::sampled)
        fewest = std::min(fewest, std::round(count.samples * share_in(run, root)));
    }
    return fewest;
  }

  // What runs before main changes with the environment, though it is the same in all these runs.
  [[nodiscard]] std::vector<std::string> possible_roots(double least_share) const {
    const auto is_main = [](const std::string& name) { return name == "main" || name == "main.main"; };
    const std::vector<std::string> names = steady_names(profile_);
    FrameSet mains;
    for (const std::string& name : names) mains.push_back(is_main(name));
    const bool has_main = std::ranges::count(mains, true) > 0;
    const std::vector<bool> outside = reached_without(graph_, mains);
    std::set<std::string> candidates(names.begin(), names.end());
    for (size_t node = 0; has_main && node < outside.size(); ++node) {
      const FunctionIndex function = graph_.nodes[node].function;
      if (outside[node] && !mains[function]) candidates.erase(names[function]);
    }
    std::vector<std::string> roots;
    for (const std::string& name : candidates) {
      if (!name.empty() && share_in(0, name) > least_share) roots.push_back(name);
    }
    std::ranges::stable_sort(roots, std::greater<>(), [&](const std::string& name) { return share_in(0, name); });
    const auto leaves_out_start = [&](const std::string& name) { return is_main(name) && share_in(0, name) < 1; };
    roots.insert(std::stable_partition(roots.begin(), roots.end(), leaves_out_start), "");
    roots.resize(std::min(roots.size(), kMostRootsTried));
    return roots;
  }

  // Whether every run would pass these keys, with the first one's golden.
  [[nodiscard]] bool holds(const std::vector<Lesson::Key>& keys) const {
    Value entry = make_object();
    entry.key = "output";
    for (const Lesson::Key& key : keys) add(entry, key.name, key.value);
    Verdict verdict;
    attempt(verdict.findings, "", [&] {
      Output output = read_output(CaseField(entry, ""), {}, true);
      std::optional<Form> golden;
      for (size_t run = 0; run < runs_.size() && verdict.findings.empty(); ++run) {
        const Profile profile = describe_document(runs_[run].profile->document, output.declaration);
        for (const Expectation& expectation : output.expectations)
          check_expectation(expectation, profile, "", {.run = runs_[run].run}, verdict);
        if (!output.expectations.empty()) continue;
        output.leeway.rewrites = rewrites_[run];
        const Form form = form_of(profile, output, limits_);
        if (!golden) golden = form;
        append(verdict.findings, form.misfits);
        append(verdict.findings, compare_forms(*golden, form, output.leeway));
      }
    });
    return verdict.findings.empty();
  }

  static void add_root(Lesson& lesson, const std::string& root) {
    if (root.empty()) return;
    lesson.keys.push_back({"root", make_string(root), "What runs outside this function can vary, and does not count."});
    lesson.summary += " below " + in_quotes(root);
  }

  [[nodiscard]] std::optional<Lesson> with_exact_tree(const std::string& root) const {
    Lesson lesson{{}, "its weights repeat, so its golden is the exact call tree", true};
    add_root(lesson, root);
    lesson.keys.push_back({"measures", {}, "These were the same in every run, so the golden is an exact call tree."});
    std::vector<std::string> steady;
    for (const CallGraph::Measure& measure : graph_.measures) {
      lesson.keys.back().value = make_strings({measure.name});
      if (holds(lesson.keys)) steady.push_back(measure.name);
    }
    if (std::ranges::count(steady, graph_.measures[graph_.main_measure].name) == 0) return std::nullopt;
    lesson.keys.back().value = make_strings(steady);
    return lesson;
  }

  [[nodiscard]] std::optional<Lesson> with_shares(const std::string& root, Allowance allowance) const {
    Lesson lesson{
        {{"golden", make_string("shape"), "Weights differ between runs, so the golden holds shares, with a margin."}},
        "its golden holds the shares of its call paths"};
    add_root(lesson, root);
    if (allowance == Allowance::wide)
      lesson.keys.push_back(
          {"margin", make_string(kWideMargin), "The shares differed between runs by more than sampling explains."});
    if (allowance == Allowance::timing)
      lesson.add_object("roles", "counting", "timed", "The weights differed by more than counts of samples would.");
    if (!holds(lesson.keys)) return std::nullopt;
    Value list = make_array();
    const auto try_adding = [&](const Value& expectation) {
      std::vector<Lesson::Key> keys = lesson.keys;
      keys.push_back({"expect", make_array({expectation})});
      const bool held = holds(keys);
      if (held) list.items.push_back(expectation);
      return held;
    };
    for (const auto& [function, caller] : telling_functions(root)) {
      Value plain = share_expectation(function, root);
      if (allowance == Allowance::wide) add(plain, "margin", make_string(kWideMargin));
      Value inside = plain;
      add(inside, "inside", make_string(caller));
      if (caller.empty() || !profile_.roles.stacks.complete || !try_adding(inside)) try_adding(plain);
    }
    const bool is_of_time = dimension(profile_.roles.stacks.measures[graph_.main_measure].unit) != Dimension::memory;
    if (!graph_.duration || !is_of_time || !try_adding(total_expectation(true))) try_adding(total_expectation(false));
    if (!list.items.empty())
      lesson.keys.push_back(
          {"expect", list,
           "These held in every run. Put in the shares and the total that the workload is built to have."});
    return lesson;
  }

  // Each with its caller: the topmost ones that have a part of the weight, or else the last one that has it all.
  [[nodiscard]] std::vector<std::pair<std::string, std::string>> telling_functions(const std::string& root) const {
    const CallTree tree = call_tree_of(graph_, {steady_names(profile_), {graph_.main_measure}, root, true});
    std::vector<std::pair<std::string, std::string>> found;
    std::pair<std::string, std::string> last;
    std::vector<std::pair<std::string, size_t>> pending{{"", 0}};
    for (size_t next = 0; next < pending.size(); ++next) {
      const auto [caller, path] = pending[next];
      for (const auto& [name, callee] : tree.paths[path].callees) {
        const double share = approximately(tree.paths[callee].weights[0]) / approximately(tree.paths[0].weights[0]);
        if (!(share >= kTellingShare)) continue;
        pending.emplace_back(name, callee);
        last = {name, caller};
        const bool known = std::ranges::count(found, name, &std::pair<std::string, std::string>::first) > 0;
        if (share_in(0, name, root) < 1 - kTellingShare && !known && found.size() < kMostProposed)
          found.push_back(last);
      }
    }
    if (found.empty() && last.first != root) found.push_back(last);
    return found;
  }

  [[nodiscard]] Value share_expectation(const std::string& function, const std::string& root) const {
    double sum = 0;
    for (size_t run = 0; run < runs_.size(); ++run) sum += share_in(run, function, root);
    Value expectation = make_object();
    add(expectation, "frame", make_string(function));
    add(expectation, "share", make_string(fmt::format("{:.0f}%", 100 * sum / static_cast<double>(runs_.size()))));
    if (!root.empty()) add(expectation, "of", make_string(root));
    return expectation;
  }

  // Against the profile's own duration, the machine's speed does not count.
  [[nodiscard]] Value total_expectation(bool per_second) const {
    std::vector<double> totals;
    for (size_t run = 0; run < runs_.size(); ++run) {
      const double seconds = in_seconds(runs_[run].profile->document->calls->duration.value_or(Time{}));
      totals.push_back(approximately(totals_[run].total) / (per_second && seconds > 0 ? seconds : 1));
    }
    std::ranges::sort(totals);
    const Unit unit = profile_.roles.stacks.measures[graph_.main_measure].unit;
    const bool is_time = dimension(unit) == Dimension::time;
    const auto bound = [&](double factor) {
      const double value = totals[totals.size() / 2] * factor * (is_time ? size_of(unit) : 1);
      const std::string rounded = to_string(parse_decimal(fmt::format("{:.2g}", value)).value());
      if (per_second) return make_string(rounded + (is_time ? "s/s" : "/s"));
      return is_time ? make_string(rounded + "s") : make_number(rounded);
    };
    Value expectation = make_object();
    add(expectation, "total", make_string(graph_.measures[graph_.main_measure].name));
    add(expectation, "min", bound(per_second ? kLeastRate : 1 / kTotalFactor));
    add(expectation, "max", bound(per_second ? kMostRate : kTotalFactor));
    return expectation;
  }

  const std::vector<Inspected>& runs_;
  const std::vector<std::vector<Rewrite>>& rewrites_;
  const Limits& limits_;
  const Profile& profile_;
  const CallGraph& graph_;
  Counting counting_;
  std::vector<StackTotals> totals_;
};

}  // namespace

std::variant<Lesson, std::string> learn_stacks(const std::vector<Inspected>& runs,
                                               const std::vector<std::vector<Rewrite>>& rewrites, const Limits& limits,
                                               bool scripted) {
  if (!std::ranges::all_of(runs, [](const Inspected& run) { return run.profile->document->calls.has_value(); }))
    return "only some runs wrote stacks";
  return StackLearner(runs, rewrites, limits).run(scripted);
}

}  // namespace tracegold
