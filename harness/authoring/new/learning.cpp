#include "authoring/new/learning.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "authoring/new/exact_learning.hpp"
#include "authoring/new/observation.hpp"
#include "authoring/new/proposal.hpp"
#include "authoring/new/shape_learning.hpp"
#include "authoring/new/stack_learning.hpp"
#include "authoring/new/varying_text.hpp"
#include "base/findings/catalogue.hpp"
#include "base/numbers/sampling.hpp"
#include "golden/form.hpp"
#include "model/stacks/sample_count.hpp"
#include "model/table/series.hpp"
#include "run/process/clock_script.hpp"

namespace tracegold {
namespace {

using RewritesOfRuns = std::vector<std::vector<Rewrite>>;

// A real timer that is too coarse to differ in a few runs will differ some day.
bool has_only_coarse_times(const Profile& profile) {
  constexpr double kFineEnough = 1000;  // steps of the last digit
  bool has_times = false;
  bool has_fine_time = false;
  for_each_series(profile, [&](const Series& series) {
    for (size_t i = 0; is_duration(series.meaning.quantity) && i < series.size; ++i) {
      has_fine_time =
          has_fine_time || series.cell(i).value() >= kFineEnough * std::pow(10.0, series.cell(i).last_place);
      has_times = true;
    }
  });
  return has_times && !has_fine_time;
}

// For an output in which nothing but dates and paths changes.
std::optional<Lesson> learn_repeatable(const std::vector<Inspected>& runs, const RewritesOfRuns& rewrites) {
  const auto form = [&](size_t run) {
    Leeway leeway{.rewrites = rewrites[run]};
    add_text_masks(leeway, date_expressions());
    return exact_form(*runs[run].profile, leeway);
  };
  const ExactForm first = form(0);
  for (size_t run = 1; run < runs.size(); ++run) {
    if (!compare_exact_forms(first, form(run), {}).empty()) return std::nullopt;
  }
  static const Pattern counts_samples(R"((?i)\bsamples\b|_samples|sample_?count)");
  const std::vector<std::string> names = selectable_names(*runs[0].profile->document);
  if (has_only_coarse_times(*runs[0].profile) ||
      std::ranges::any_of(names, [](const std::string& name) { return counts_samples.found_in(name); }))
    return std::nullopt;
  Lesson lesson{{}, "the same in every run, so its golden is exact", true};
  add_applied_text_masks(lesson, date_expressions(), first.unused);
  return lesson;
}

bool shows_only_top_rows(const Profile& profile, const View& view) {
  // Shares that fall short may also be of a wall time, but hardly in a ranking of a round number of rows.
  constexpr size_t kRoundNumber = 5;
  const bool known_total = view.certainty == Certainty::known && !view.overlapping;
  const bool round_ranking = view.idle == Idle::excluded && view.rows.size() % kRoundNumber == 0;
  return is_cut_off(profile, view) && (known_total || round_ranking);
}

// Or else why no golden can hold.
std::variant<Lesson, std::string> learn_golden(const std::vector<Inspected>& runs, const RewritesOfRuns& rewrites,
                                               const Limits& limits) {
  const Profile& profile = *runs[0].profile;
  if (profile.document->calls) return learn_stacks(runs, rewrites, limits);
  const auto has_shares = [](const Inspected& run) {
    return run.profile->roles.shape.samples && run.profile->roles.shape.samples->count >= kFewestSamples;
  };
  if (std::ranges::all_of(runs, has_shares) && !profile.roles.shape.unstable.empty())
    return Lesson{
        {{"golden", make_string("shape"), "Its rows are samples, so the golden holds their shares, with a margin."}},
        "its golden holds the shares of its rows"};
  if (!profile.roles.shape.unstable.empty()) return profile.roles.shape.unstable;
  if (auto lesson = profile.roles.shape.samples ? std::nullopt : learn_repeatable(runs, rewrites))
    return std::move(*lesson);
  if (std::ranges::any_of(profile.roles.views, [&](const View& view) { return shows_only_top_rows(profile, view); }))
    return "the table is cut to its top rows, and which those are depends on the times";
  return learn_shape(runs, rewrites, limits);
}

Lesson without_golden(const std::vector<Inspected>& runs, std::string why) {
  if (why.ends_with('.')) why.pop_back();
  Lesson lesson{{{"golden", make_string("none"), fmt::format("No golden can hold: {}.", why)}},
                fmt::format("no golden can hold, because {}", why)};
  if (Value proposed = propose_expectations(runs); proposed.items.empty()) {
    lesson.keys.back().comment += " Only the rules check it: add \"expect\" for what the scenario knows.";
    lesson.summary += "; no name is sure to recur, so only the rules check it until you add expectations";
  } else {
    lesson.keys.push_back({"expect", std::move(proposed),
                           "These held in every run. Add what the scenario knows, such as a count or a sleep."});
    lesson.summary += "; expectations are proposed in its place";
  }
  return lesson;
}

bool may_pass_for_ranking_with_idle(const Profile& profile) {
  return std::ranges::any_of(profile.roles.views, [&](const View& view) {
    return view.certainty != Certainty::known && view.idle == Idle::unknown &&
           std::ranges::any_of(view.rows, [&](size_t row) { return is_pseudo_op(profile, view, row); });
  });
}

// The exact golden of a long trace is too long to read. Its shape with the times of its spans folds what repeats.
std::optional<Lesson> learn_timed_shape(std::vector<Inspected> runs, const RewritesOfRuns& rewrites,
                                        const Limits& limits) {
  constexpr size_t kMostExactEvents = 200;
  const Profile& profile = *runs[0].profile;
  if (!profile.trace || profile.roles.trace.is_from_rows() || profile.trace->events.size() <= kMostExactEvents ||
      profile.roles.shape.arrangement != Arrangement::tree)
    return std::nullopt;
  for (Inspected& run : runs) run.profile->roles.keys[std::string(kKeptDurations)].shape = InShape::kept;
  auto learned = learn_shape(runs, rewrites, limits);
  Lesson* lesson = std::get_if<Lesson>(&learned);
  const auto loses_times = [](const Lesson::Key& key) { return key.name == "arrange"; };
  if (lesson == nullptr || std::ranges::any_of(lesson->keys, loses_times)) return std::nullopt;
  lesson->keys[0].comment = "A shape folds what repeats. With \"dur\" kept, it holds every span's time too.";
  return Lesson{std::move(lesson->keys), "its times are the same in every run, so its shape holds them", true};
}

// One that only some runs give would fail the case now and then.
void switch_off_unsteady_warnings(const std::vector<Inspected>& runs, Lesson& lesson) {
  std::map<Rule, size_t> runs_with;
  for (const Inspected& run : runs) {
    std::set<Rule> rules;
    for (const Finding& finding : run.findings) rules.insert(finding.rule);
    for (const Rule rule : rules) ++runs_with[rule];
  }
  for (const auto& [rule, count] : runs_with) {
    if (count == runs.size() || category_of(rule) != Category::fault) continue;
    auto off = std::ranges::find(lesson.keys, "off", &Lesson::Key::name);
    if (off == lesson.keys.end()) off = lesson.keys.insert(off, {"off", make_object(), "Look into these warnings."});
    if (find(off->value, id_of(rule)) == nullptr)
      add(off->value, id_of(rule), make_string("It warned in some runs, and not in others"));
  }
}

Lesson learn_without_script(const std::vector<Inspected>& runs, const RewritesOfRuns& rewrites, const Limits& limits) {
  const auto learned = learn_golden(runs, rewrites, limits);
  Lesson lesson = std::holds_alternative<Lesson>(learned) ? std::get<Lesson>(learned)
                                                          : without_golden(runs, std::get<std::string>(learned));
  if (runs[0].profile->document->calls) return lesson;
  if (const std::string clock(lesson.exact ? "" : observed_clock(runs)); !clock.empty())
    lesson.add_object("roles", "clock", clock,
                      "Every event of every run was on this clock. One that is not will fail.");
  if (may_pass_for_ranking_with_idle(*runs[0].profile))
    lesson.add_object("off", id_of(Rule::idle_row), "The table is no ranking, and lists idle time on purpose",
                      "Else the table would be taken for a ranking whenever its rows happen to be sorted.");
  switch_off_unsteady_warnings(runs, lesson);
  return lesson;
}

}  // namespace

Lesson learn_output(const std::vector<Inspected>& runs, const std::vector<std::vector<Rewrite>>& rewrites,
                    const Limits& limits, bool scripted) {
  const auto& calls = runs[0].profile->document->calls;
  const bool is_unstable = !runs[0].profile->roles.shape.unstable.empty();
  if (!scripted || (is_unstable && !calls)) return learn_without_script(runs, rewrites, limits);
  std::vector<Leeway> leeways;
  for (const std::vector<Rewrite>& paths : rewrites)
    leeways.push_back({.rewrites = paths, .tick = kNanosecond * kTickNs});
  // In stacks, a mask could hide the weights. A call tree has them, and nothing that needs a mask.
  const bool are_samples =
      calls &&
      (is_unstable || runs[0].profile->roles.stacks.measures[calls->main_measure].counting == Counting::sampled);
  std::optional<Lesson> exact = are_samples ? std::nullopt : learn_exact(runs, std::move(leeways));
  if (auto timed = exact && !calls ? learn_timed_shape(runs, rewrites, limits) : std::nullopt) return std::move(*timed);
  if (exact && (!calls || exact->keys.empty())) return std::move(*exact);
  if (calls) {
    auto tree = learn_stacks(runs, rewrites, limits, true);
    if (const Lesson* lesson = std::get_if<Lesson>(&tree); lesson != nullptr && lesson->exact) return *lesson;
  }
  Lesson lesson = learn_without_script(runs, rewrites, limits);
  lesson.summary += ". Even under scripted clocks its times or its order differed between runs, as when threads race";
  return lesson;
}

}  // namespace tracegold
