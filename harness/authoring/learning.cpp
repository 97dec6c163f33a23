#include "authoring/learning.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <map>
#include <set>

#include "authoring/exact_learning.hpp"
#include "authoring/observation.hpp"
#include "authoring/proposal.hpp"
#include "authoring/stack_learning.hpp"
#include "compare/shape_compare.hpp"
#include "compare/shaping.hpp"
#include "dialects/load.hpp"
#include "model/series.hpp"
#include "process/clock_script.hpp"
#include "suite/golden_form.hpp"
#include "text/strings.hpp"
#include "text/utf8.hpp"

namespace tracegold {
namespace {

Value list_of(const std::set<std::string>& texts) { return make_strings({texts.begin(), texts.end()}); }

std::string_view without_category(std::string_view name) {
  return name.ends_with(']') ? name.substr(0, name.rfind(" [")) : name;
}

class Learner {
 public:
  Learner(const std::vector<Inspected>& runs, const std::vector<std::vector<Rewrite>>& rewrites, const Limits& limits)
      : runs_(runs), rewrites_(rewrites), limits_(limits), profile_(*runs[0].profile) {}

  Lesson run() {
    if (profile_.document->calls) {
      const auto learned = learn_stacks(runs_, rewrites_, limits_);
      return learned.index() == 0 ? std::get<Lesson>(learned) : without_golden(std::get<std::string>(learned));
    }
    Lesson lesson = learn_golden();
    if (const std::string_view clock = lesson.exact ? "" : observed_clock(runs_); !clock.empty()) {
      Value roles = make_object();
      add(roles, "clock", make_string(std::string(clock)));
      lesson.keys.push_back({"roles", roles, "Every event of every run was on this clock. One that is not will fail."});
    }
    const auto lists_idle = [&](const View& view) {
      return view.assumed && view.idle == Idle::unknown &&
             std::ranges::any_of(view.rows, [&](size_t row) { return is_pseudo_op(profile_, view, row); });
    };
    if (std::ranges::any_of(profile_.roles.views, lists_idle)) {
      Value off = make_object();
      add(off, id_of(Rule::idle_row), make_string("The table is no ranking, and lists idle time on purpose"));
      lesson.keys.push_back(
          {"off", off, "Else the table would be taken for a ranking whenever its rows happen to be sorted."});
    }
    return lesson;
  }

 private:
  Lesson learn_golden() {
    if (!profile_.roles.shape.unstable.empty()) return without_golden(profile_.roles.shape.unstable);
    if (is_repeatable()) return with_exact();
    for (const View& view : profile_.roles.views) {
      // Shares that fall short may also be of a wall time, but hardly in a ranking of a round number of rows.
      constexpr size_t kRoundNumber = 5;
      const bool known_total = !view.assumed && !view.overlapping;
      if (is_cut_off(profile_, view) &&
          (known_total || (view.idle == Idle::excluded && view.rows.size() % kRoundNumber == 0))) {
        return without_golden("the table is cut to its top rows, and which those are depends on the times");
      }
    }
    // Each round adds to what is masked, and a report lists only so many differences.
    constexpr int kMostRounds = 40;
    for (int round = 0; round < kMostRounds; ++round) {
      const Findings differences = compare_runs();
      if (differences.empty()) return with_shape();
      if (!learn_masks(differences) && !learn_racy_events() && !learn_order()) {
        return without_golden("it differs between runs in more than masks can cover: " +
                              std::string(split(differences[0].message, '\n').front()));
      }
    }
    return without_golden("too much of it differs between runs");
  }

  [[nodiscard]] Output settings(size_t run) const {
    Output output;
    output.leeway.rewrites = rewrites_[run];
    for (const std::string& mask : masks_) output.leeway.masks.emplace_back(mask);
    for (const std::string& mask : text_masks_) output.leeway.text_masks.push_back({Statement(mask), Pattern(mask)});
    for (const std::string& name : ignored_) output.leeway.ignored.push_back({Statement(name), Pattern(name)});
    return output;
  }

  // A few runs cannot show that the day or the hour varies. Those that turn out to match nothing are dropped again.
  // They apply in sorted order, which puts a whole date before the time in it.
  static std::set<std::string> date_masks() {
    return {
        R"(\b(\d{4}-\d\d-\d\d(?:[ T]\d\d:\d\d(?::\d\d(?:[.,]\d+)?)?(?:Z|[+-]\d\d:?\d\d)?)?))",
        R"(\b((?:Mon|Tue|Wed|Thu|Fri|Sat|Sun),? +(?:\w{3} +\d+|\d+ \w{3} \d{4}) \d\d:\d\d:\d\d(?: [A-Z]{3,4})?(?: \d{4})?))",
        R"((?:^|[^\d.])(20\d\d_?[01]\d_?[0-3]\d(?:[-_T]?\d\d_?\d\d(?:_?\d\d)?)?)(?:$|[^\d]))",
        R"(\b(\d\d?[/.]\d\d?[/.]20\d\d)\b)", R"(\b(\d\d:\d\d:\d\d(?:[.,]\d+)?))",
        // Go's: pprof's header, the log package, and the end of a printed time.Time.
        R"(\b((?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec) \d\d?, \d{4}(?: at \d\d?:\d\d[ap]m \([-+\w]+\))?))",
        R"(\b(20\d\d/\d\d/\d\d)\b)", R"( ([+-]\d{4} [A-Z]{3,5}\b(?: m=[+-][\d.]+)?))"};
  }

  // Those that apply to the first run.
  void add_text_masks(Lesson& lesson, const std::vector<Unused>& unused) const {
    std::set<std::string> applied = text_masks_;
    for (const Unused& statement : unused) applied.erase(statement.statement.text());
    if (!applied.empty())
      lesson.keys.push_back(
          {"mask_text", list_of(applied), "The part in parentheses is a date, or differed between runs."});
  }

  [[nodiscard]] ExactForm exact_form_of(size_t run) const {
    return exact_form(*runs_[run].profile, settings(run).leeway);
  }

  [[nodiscard]] Lesson with_exact() const {
    Lesson lesson{{}, "the same in every run, so its golden is exact", true};
    add_text_masks(lesson, exact_form_of(0).unused);
    return lesson;
  }

  // A real timer that is too coarse to differ in a few runs will differ some day.
  [[nodiscard]] bool is_repeatable() const {
    const ExactForm first = exact_form_of(0);
    for (size_t run = 1; run < runs_.size(); ++run) {
      if (!compare_exact_forms(first, exact_form_of(run), {}).empty()) return false;
    }
    bool has_times = false;
    bool has_fine_time = false;
    for_each_series(profile_, [&](const Series& series) {
      for (size_t i = 0; is_duration(series.meaning.quantity) && i < series.size; ++i) {
        constexpr double kFineEnough = 1000;  // steps of the last digit
        has_fine_time =
            has_fine_time || series.cell(i).value() >= kFineEnough * std::pow(10.0, series.cell(i).last_place);
        has_times = true;
      }
    });
    return has_fine_time || !has_times;
  }

  [[nodiscard]] Findings compare_runs() const {
    const auto shape = [&](size_t run) {
      return shape_of(*runs_[run].profile, settings(run).leeway, arrangement_, limits_).shape;
    };
    const Shape first = shape(0);
    Findings all;
    for (size_t run = 1; run < runs_.size(); ++run) append(all, compare_shapes(first, shape(run)));
    return all;
  }

  [[nodiscard]] bool has_key(const std::string& key) const {
    return std::ranges::count(selectable_names(*profile_.document), key) > 0;
  }

  bool learn_masks(const Findings& differences) {
    const size_t before = masks_.size() + text_masks_.size();
    const bool in_step = std::ranges::all_of(differences, [](const Finding& difference) {
      return difference.rule == Rule::diff_value || difference.rule == Rule::diff_renamed ||
             difference.rule == Rule::diff_more;
    });
    std::map<std::string, std::vector<const Finding*>> by_key;
    for (const Finding& difference : differences) {
      if (difference.rule == Rule::diff_value && !difference.key.empty()) by_key[difference.key].push_back(&difference);
      if (difference.rule == Rule::diff_renamed)
        learn_text(without_category(*difference.expected), without_category(*difference.actual));
    }
    for (const auto& [key, changes] : by_key) {
      // Items that are out of step get paired wrongly, and show differences that are none.
      if (in_step || values_vary(key)) learn_value(key, *changes[0]->expected, *changes[0]->actual);
    }
    if (!in_step) learn_lone_names(differences);
    return masks_.size() + text_masks_.size() > before;
  }

  void learn_lone_names(const Findings& differences) {
    for (const Finding& gone : differences) {
      for (const Finding& added : differences) {
        if (gone.rule == Rule::diff_missing && added.rule == Rule::diff_extra)
          learn_text(without_category(gone.key), without_category(added.key));
      }
    }
  }

  // Whether the runs have different values under a key, in whatever order.
  [[nodiscard]] bool values_vary(const std::string& key) const {
    const auto values_of = [&](size_t run) {
      const Shape shape = shape_of(*runs_[run].profile, settings(run).leeway, Arrangement::counts, limits_).shape;
      std::set<std::string> values;
      for (const Shape::Head& head : shape.heads()) {
        for (const auto& [field, value] : details_in(head.text)) {
          if (unescape_field(field) == key) values.insert(value);
        }
      }
      return values;
    };
    const std::set<std::string> first = values_of(0);
    for (size_t run = 1; run < runs_.size(); ++run) {
      if (values_of(run) != first) return true;
    }
    return false;
  }

  // Names of the two runs that differ in a number are one name only if neither run has the other's.
  void learn_text(std::string_view first, std::string_view second) {
    for (const std::string_view prefix : {"> ", "- ", "track "}) {
      if (!first.starts_with(prefix) || !second.starts_with(prefix)) continue;
      first.remove_prefix(prefix.size());
      second.remove_prefix(prefix.size());
    }
    const auto everywhere = [&](std::string_view name) {
      return std::ranges::all_of(
          runs_, [&](const Inspected& run) { return count_names(*run.profile).contains(std::string(name)); });
    };
    const std::string expression = expression_for_change(first, second);
    if (!expression.empty() && !everywhere(first) && !everywhere(second)) text_masks_.insert(expression);
  }

  // No more than must go: the keys inside an object, or the number inside a long text, or else the whole value.
  void learn_value(const std::string& key, const std::string& first, const std::string& second) {
    static const Pattern has_words(R"(^"[^"]*[A-Za-z]{3}[^"]*[ /][^"]*"$)");
    const size_t before = masks_.size() + text_masks_.size();
    if (first.starts_with('{') && second.starts_with('{')) {
      Findings inside;
      attempt(inside, "", [&] {
        const auto form = [](const std::string& text) {
          return read_exact_form(memory_source(replace_all(text, ": *", ": 0"), ""), {});
        };
        inside = compare_exact_forms(form(first), form(second), {});
      });
      const bool values_only =
          std::ranges::all_of(inside, [](const Finding& change) { return change.rule == Rule::diff_value; });
      for (const Finding& change : values_only ? inside : Findings{}) masks_.insert(change.key);
    } else if (has_words.matches_all_of(first) && has_words.matches_all_of(second)) {
      const std::string expression =
          expression_for_change(first.substr(1, first.size() - 2), second.substr(1, second.size() - 2));
      if (!expression.empty()) text_masks_.insert(expression);
    }
    if (masks_.size() + text_masks_.size() == before && has_key(key))
      masks_.insert(key.starts_with('/') ? "/**" + child_path("", key) : key);
  }

  bool learn_order() {
    const bool has_order = profile_.trace && !profile_.roles.trace.from_rows
                               ? profile_.roles.shape.arrangement != Arrangement::counts
                               : profile_.document->tree && !profile_.roles.shape.tables_say_all;
    if (arrangement_ || !has_order) return false;
    arrangement_ = Arrangement::counts;
    return true;
  }

  // Leaving out more than a few names would leave a golden that says little.
  bool learn_racy_events() {
    std::set<std::string> racy;
    const std::map<std::string, size_t> first = count_names(profile_);
    const Leeway leeway = settings(0).leeway;
    Shaper shaper(profile_, leeway);
    for (const Inspected& run : runs_) {
      std::map<std::string, std::ptrdiff_t> balance;
      for (const auto& [name, count] : first) balance[shaper.stable_text(name)] += static_cast<std::ptrdiff_t>(count);
      for (const auto& [name, count] : count_names(*run.profile))
        balance[shaper.stable_text(name)] -= static_cast<std::ptrdiff_t>(count);
      for (const auto& [name, surplus] : balance) {
        if (surplus != 0 && !shaper.is_ignored(name)) racy.insert(literal_expression(printable(name)));
      }
    }
    constexpr size_t kMostIgnored = 4;
    if (racy.empty() || racy.size() + ignored_.size() > std::min(kMostIgnored, first.size() / 3)) return false;
    ignored_.merge(racy);
    return true;
  }

  // The names whose values the shape leaves out on a guess, although no run showed them to vary.
  [[nodiscard]] std::set<std::string> constant_settings() const {
    const Shape plain = shape_of(profile_, settings(0).leeway, arrangement_, limits_).shape;
    std::set<std::string> kept;
    for (const std::string& name : possible_settings(profile_)) {
      const auto shape = [&](size_t run) {
        return shape_of(describe_document(runs_[run].profile->document, {.kept = {{name}}}), settings(run).leeway,
                        arrangement_, limits_)
            .shape;
      };
      Findings not_in_every_run;
      attempt(not_in_every_run, "", [&] {
        const Shape first = shape(0);
        bool constant = !compare_shapes(plain, first).empty();
        for (size_t run = 1; constant && run < runs_.size(); ++run)
          constant = compare_shapes(first, shape(run)).empty();
        if (constant) kept.insert(name);
      });
    }
    return kept;
  }

  [[nodiscard]] Lesson with_shape() const {
    Lesson lesson{{{"golden", make_string("shape"), "Times differ between runs, so the golden holds the rest."}},
                  "its golden is its shape"};
    if (arrangement_)
      lesson.keys.push_back(
          {"arrange", make_string("counts"), "The order differed between runs, so it does not count."});
    if (const std::set<std::string> kept = constant_settings(); !kept.empty())
      lesson.keys.push_back({"keep", list_of(kept), "These were the same in every run, and look like no measurement."});
    if (!masks_.empty())
      lesson.keys.push_back({"mask", list_of(masks_), "These values differed between runs. Their keys still count."});
    add_text_masks(lesson, shape_of(profile_, settings(0).leeway, arrangement_, limits_).unused);
    if (!ignored_.empty())
      lesson.keys.push_back({"ignore", list_of(ignored_), "How often these occur differed between runs."});
    return lesson;
  }

  [[nodiscard]] Lesson without_golden(std::string why) const {
    if (why.ends_with('.')) why.pop_back();
    Lesson lesson{{{"golden", make_string("none"), fmt::format("No golden can hold: {}.", why)}},
                  fmt::format("no golden can hold, because {}", why)};
    if (Value proposed = propose_expectations(runs_); proposed.items.empty()) {
      lesson.keys.back().comment += " Only the rules check it: add \"expect\" for what the scenario knows.";
      lesson.summary += "; no name is sure to recur, so only the rules check it until you add expectations";
    } else {
      lesson.keys.push_back({"expect", std::move(proposed),
                             "These held in every run. Add what the scenario knows, such as a count or a sleep."});
      lesson.summary += "; expectations are proposed in its place";
    }
    return lesson;
  }

  const std::vector<Inspected>& runs_;
  const std::vector<std::vector<Rewrite>>& rewrites_;
  const Limits& limits_;
  const Profile& profile_;
  std::set<std::string> masks_;
  std::set<std::string> text_masks_ = date_masks();
  std::set<std::string> ignored_;
  std::optional<Arrangement> arrangement_;
};

}  // namespace

std::string expression_for_change(std::string_view first, std::string_view second) {
  const auto in_word = [](char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0; };
  auto from = static_cast<size_t>(std::ranges::mismatch(first, second).in1 - first.begin());
  while (from > 0 && in_word(first[from - 1])) --from;
  const auto word_at = [&](std::string_view text) {
    return text.substr(from, static_cast<size_t>(std::find_if_not(text.begin() + static_cast<std::ptrdiff_t>(from),
                                                                  text.end(), in_word) -
                                                 text.begin()) -
                                 from);
  };
  static const Pattern numbered(R"(^([A-Za-z]*)\d+$)");
  static const Pattern random(R"([0-9a-fA-F]{4,}|\w*\d\w*\d\w*|\w{6,}\d\w*|\w*\d\w{6,})");
  const auto first_parts = numbered.groups(word_at(first));
  const auto second_parts = numbered.groups(word_at(second));
  const bool counter = first_parts && second_parts && (*first_parts)[0] == (*second_parts)[0];
  if (first == second ||
      (!counter && !(random.matches_all_of(word_at(first)) && random.matches_all_of(word_at(second)))))
    return "";
  // The words before it say which number is meant. Their own numbers may vary too, or be masked already.
  const std::string_view before = first.substr(0, from + (counter ? (*first_parts)[0].size() : 0));
  std::string context = literal_expression(printable(before));
  Pattern(R"(\d+)").replace(context, R"(\d+)");
  context = replace_all(replace_all(context, kMasked, R"(\S+?)"), R"(\*)", ".+?");
  return fmt::format("^{}({})", context, counter ? R"(\d+)" : "[0-9A-Za-z]+");
}

Lesson learn_output(const std::vector<Inspected>& runs, const std::vector<std::vector<Rewrite>>& rewrites,
                    const Limits& limits, bool scripted) {
  if (!scripted || !runs[0].profile->roles.shape.unstable.empty()) return Learner(runs, rewrites, limits).run();
  std::vector<Leeway> leeways;
  for (const std::vector<Rewrite>& paths : rewrites)
    leeways.push_back({.rewrites = paths, .tick = kNanosecond * kTickNs});
  if (auto lesson = learn_exact(runs, std::move(leeways))) return std::move(*lesson);
  Lesson lesson = Learner(runs, rewrites, limits).run();
  lesson.summary += ". Even under scripted clocks its times or its order differed between runs, as when threads race";
  return lesson;
}

}  // namespace tracegold
