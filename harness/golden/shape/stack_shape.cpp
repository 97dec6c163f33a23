#include "golden/shape/stack_shape.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/numbers/sampling.hpp"
#include "base/text/quoting.hpp"
#include "base/text/strings.hpp"
#include "base/text/suggestion.hpp"
#include "golden/shape/labelled_stacks.hpp"
#include "golden/shape/shaping.hpp"
#include "model/stacks/call_tree.hpp"
#include "model/stacks/frames.hpp"
#include "model/stacks/labels.hpp"
#include "model/stacks/sample_count.hpp"

namespace tracegold {
namespace {

// Below the last digit of a share as it is written.
constexpr double kLeastKnownShare = 0.0005;

// The details of a path, or nothing for one that is left out with its callees.
using Describe = std::function<std::optional<Shape::Details>(const CallTree::Path&)>;

Shape::Runs runs_of(Shape& shape, const CallTree& tree, size_t path, const Describe& describe, const Limits& limits) {
  Shape::Runs runs;
  for (const auto& [name, callee] : tree.paths[path].callees) {
    const auto details = describe(tree.paths[callee]);
    if (!details) continue;
    if (tree.paths[callee].depth > limits.depth) refuse(limits, &Limits::depth, {});
    const Shape::Runs callees = runs_of(shape, tree, callee, describe, limits);
    runs.push_back({shape.add_node(shape.add_head(name, *details), callees), 1});
  }
  return runs;
}

Shape shape_with(std::string_view title, const Shape::Details& details, const CallTree& tree, const Describe& describe,
                 const Limits& limits) {
  Shape shape;
  const Shape::Runs runs = runs_of(shape, tree, 0, describe, limits);
  shape.roots = {{shape.add_node(shape.add_head(title, details), runs), 1}};
  return shape;
}

Shape counted_shape(const CallGraph& graph, const TreeRequest& request, const CallTree& tree, const Limits& limits) {
  std::vector<std::string> names;
  for (const size_t measure : request.measures) names.push_back(graph.measures[measure].name);
  // Weights of both signs can cancel, so a path counts if any below it does.
  std::vector<bool> has_weight(tree.paths.size());
  for (size_t i = tree.paths.size(); i-- > 0;) {
    const CallTree::Path& path = tree.paths[i];
    has_weight[i] =
        path.calls > 0 || std::ranges::any_of(path.weights, [](Weight weight) { return weight != Weight{}; }) ||
        std::ranges::any_of(path.callees, [&](const auto& callee) -> bool { return has_weight[callee.second]; });
  }
  const Describe describe = [&](const CallTree::Path& path) -> std::optional<Shape::Details> {
    if (!has_weight[static_cast<size_t>(&path - tree.paths.data())]) return std::nullopt;
    Shape::Details details;
    for (size_t i = 0; i < names.size(); ++i) details.emplace_back(names[i], to_string(path.weights[i]));
    if (path.calls > 0) details.emplace_back("(calls)", std::to_string(path.calls));
    for (size_t i = 0; i < path.self.size(); ++i)
      details.emplace_back(fmt::format("(self {})", names[i]), to_string(path.self[i]));
    return details;
  };
  return shape_with("counted", describe(tree.paths[0]).value_or(Shape::Details{}), tree, describe, limits);
}

void shape_shares(const Profile& profile, size_t measure, const CallTree& tree, const Limits& limits,
                  StackShape& shaped) {
  const CallGraph& graph = *profile.document->calls;
  const SampleCount count = count_samples(profile, measure);
  const double whole = approximately(tree.paths[0].weights[0]);
  const double total = approximately(total_weight(graph, measure));
  const bool sampled = count.counting == Counting::sampled;
  Shape::Details details{{"measure", graph.measures[measure].name}};
  if (sampled)
    details.emplace_back("samples",
                         fmt::format("{:.0f}", total > 0 ? count.samples * std::min(whole / total, 1.0) : 0));
  const Describe describe = [&](const CallTree::Path& path) -> std::optional<Shape::Details> {
    const double share = whole > 0 ? approximately(path.weights[0]) / whole : 0;
    if (share < kLeastKnownShare) return std::nullopt;
    Shape::Details own{{"share", spell_share(std::min(share, 1.0))}};
    double self = share;
    for (const auto& callee : path.callees) self -= approximately(tree.paths[callee.second].weights[0]) / whole;
    if (self < share) own.emplace_back("self", spell_share(std::clamp(self, 0.0, 1.0)));
    return own;
  };
  shaped.detail = {.all_paths = shape_with(sampled ? "sampled" : "timed", details, tree, describe, limits),
                   .advice = advice_on_samples(count)};
  shaped.shape = heavy_paths(shaped.detail->all_paths);
}

bool is_counted(const Profile& profile, size_t measure) {
  return profile.roles.stacks.measures[measure].counting == Counting::exact;
}

std::vector<size_t> chosen_measures(const Profile& profile, const StackChoice& choice) {
  std::vector<size_t> measures;
  for (const std::string& name : choice.measures) measures.push_back(find_measure(profile, name, choice.line));
  if (!measures.empty()) return measures;
  const CallGraph& graph = *profile.document->calls;
  if (!choice.exact && !is_counted(profile, graph.main_measure)) return {graph.main_measure};
  for (size_t measure = 0; measure < graph.measures.size(); ++measure) {
    if (choice.exact || is_counted(profile, measure)) measures.push_back(measure);
  }
  return measures;
}

CallTree chosen_tree(const CallGraph& graph, const StackChoice& choice, TreeRequest request, Shaper& shaper,
                     const Limits& limits) {
  if (choice.labels.empty()) return call_tree_of(graph, request);
  if (!graph.calls.empty()) throw Stop(error_stated_at(choice.line, Rule::case_selector, kOnlyCalls));
  const size_t functions = request.names.size();
  const CallGraph sorted = stacks_with_labels(graph, choice.labels, request, limits);
  for (size_t i = functions; i < request.names.size(); ++i) {
    const std::string name = shaper.stable_text(request.names[i]);
    request.names[i] = shaper.is_ignored(name) ? "" : name;
  }
  return tree_of_stacks(sorted, request);
}

const StackLabel* missing_label(const CallGraph& graph, const StackChoice& choice) {
  const auto missing = std::ranges::find_if(choice.labels, [&](const StackLabel& wanted) {
    return std::ranges::none_of(graph.label_sets, [&](const auto& labels) { return has_stack_label(labels, wanted); });
  });
  return missing != choice.labels.end() ? &*missing : nullptr;
}

StackShape shape_measures(const Profile& profile, const Leeway& leeway, const StackChoice& choice,
                          const Limits& limits) {
  const CallGraph& graph = profile.document->calls.value();
  Shaper shaper(profile, leeway);
  TreeRequest request{.measures = chosen_measures(profile, choice), .root = choice.root};
  for (const std::string& name : profile.roles.stacks.names) {
    const StableName stable = shaper.stable_name(name);
    request.names.push_back(name.empty() || shaper.leaves_out(stable) ? "" : stable.shown);
    if (!choice.root.empty() && stable.full == choice.root) request.root = stable.shown;
  }
  const bool counted = choice.exact || std::ranges::all_of(request.measures, [&](size_t measure) {
                         return is_counted(profile, measure);
                       });
  request.folds_recursion = !counted;
  if (choice.lines) request.lines = source_lines(profile);
  const CallTree tree = chosen_tree(graph, choice, request, shaper, limits);

  StackShape shaped{.unused = shaper.masker.unused()};
  const auto misfit = [&](Rule rule, std::string message) {
    shaped.misfits.push_back(error_stated_at(choice.line, rule, std::move(message)));
  };
  if (counted) {
    shaped.shape = counted_shape(graph, request, tree, limits);
    if (choice.margin)
      misfit(Rule::case_selector, R"("margin" is for shares, but these weights are counted and compared exactly.)");
  } else {
    shape_shares(profile, request.measures[0], tree, limits, shaped);
    shaped.detail->margin = choice.margin;
    if (request.measures.size() > 1)
      misfit(Rule::case_selector, "A golden holds the shares of one measure. Choose one.");
  }
  if (const StackLabel* label = missing_label(graph, choice)) {
    misfit(Rule::case_selector, hint_at_label(graph, *label));
  } else if (!choice.root.empty() && tree.paths[0].callees.empty()) {
    misfit(Rule::case_selector, fmt::format("The profile has no function {} to be the root.{}", in_quotes(choice.root),
                                            suggest(choice.root, request.names)));
    shaped.misfits.back().key = choice.root;
  } else if (!choice.labels.empty() && tree.paths[0].callees.empty()) {
    misfit(Rule::case_selector, "No sample has all of these labels together.");
  } else if (!leeway.ignored.empty() && shaper.kept == 0) {
    misfit(Rule::case_nothing, R"("ignore" leaves no function in this shape, so the golden would check nothing.)");
  }
  return shaped;
}

}  // namespace

StackShape shape_sampled_rows(const Profile& profile, const Leeway& leeway, const StackChoice& choice) {
  const ShapeRoles::Samples& samples = profile.roles.shape.samples.value();
  const View& view = profile.roles.views[samples.view];
  const DescribedTable& table = profile.roles.tables[view.table];
  Shaper shaper(profile, leeway);
  std::map<std::string, double> shares;
  for (const size_t row : view.rows) {
    const std::string_view name =
        view.key.size() == 1 ? table.rows[row].cells[view.key[0]].text.view() : row_name(profile, view, row);
    const StableName stable =
        shaper.stable_name(name.empty() || name.starts_with("0x") ? "(address)" : std::string(trim(name)));
    if (const auto share = reading(profile, view, row, Role::share); share && !shaper.is_ignored(stable))
      shares[stable.shown] += middle(*share);
  }
  Shape paths;
  Shape::Runs rows;
  for (const auto& [name, share] : shares) {
    if (share >= kLeastKnownShare)
      rows.push_back({paths.add_node(paths.add_head(name, {{"share", spell_share(std::min(share, 1.0))}})), 1});
  }
  const Shape::Details details{{"measure", samples.measure}, {"samples", fmt::format("{:.0f}", samples.count)}};
  paths.roots = {{paths.add_node(paths.add_head("sampled", details), rows), 1}};
  return {heavy_paths(paths), ShareDetail{paths, choice.margin, advice_on_samples({})}};
}

StackShape shape_stacks(const Profile& profile, const Leeway& leeway, const StackChoice& choice, const Limits& limits) {
  if (std::ranges::count(choice.measures, kSamplesMeasure) == 0) return shape_measures(profile, leeway, choice, limits);
  Profile with_samples = profile;
  add_implied_measure(with_samples, kSamplesMeasure);
  return shape_measures(with_samples, leeway, choice, limits);
}

}  // namespace tracegold
