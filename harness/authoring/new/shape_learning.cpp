#include "authoring/new/shape_learning.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "authoring/new/observation.hpp"
#include "authoring/new/proposal.hpp"
#include "authoring/new/varying_text.hpp"
#include "base/text/strings.hpp"
#include "base/text/utf8.hpp"
#include "golden/diff/shape_compare.hpp"
#include "golden/form.hpp"
#include "golden/shape/shaping.hpp"
#include "input/dialects/load.hpp"

namespace tracegold {
namespace {

std::string_view without_category(std::string_view name) {
  return name.ends_with(']') ? name.substr(0, name.rfind(" [")) : name;
}

class ShapeLearner {
 public:
  ShapeLearner(const std::vector<Inspected>& runs, const std::vector<std::vector<Rewrite>>& rewrites,
               const Limits& limits)
      : runs_(runs), rewrites_(rewrites), limits_(limits), profile_(*runs[0].profile) {}

  std::variant<Lesson, std::string> run() {
    // Each round adds to what is masked, and a report lists only so many differences.
    constexpr int kMostRounds = 40;
    if (profile_.roles.shape.has_racing_workers) arrangement_ = Arrangement::counts;
    mask_counts_of_samples();
    for (int round = 0; round < kMostRounds; ++round) {
      const Findings differences = compare_runs();
      if (differences.empty()) return lesson();
      if (!learn_masks(differences) && !learn_racy_events() && !learn_order())
        return "it differs between runs in more than masks can cover: " +
               std::string(split(differences[0].message, '\n').front());
    }
    return "too much of it differs between runs";
  }

 private:
  [[nodiscard]] Leeway leeway_of(size_t run) const {
    Leeway leeway{.rewrites = rewrites_[run]};
    for (const std::string& mask : masks_) leeway.masks.emplace_back(mask);
    add_text_masks(leeway, text_masks_);
    for (const std::string& name : ignored_) add_ignored(leeway, {Statement(name), Pattern(name)});
    return leeway;
  }

  [[nodiscard]] Findings compare_runs() const {
    const auto shape = [&](size_t run) {
      return shape_of(*runs_[run].profile, leeway_of(run), arrangement_, limits_).shape;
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
    const size_t before = masks_.size() + text_masks_.size() + ignored_.size();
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
      const auto lacks_it = [](const Finding* change) { return !change->expected || !change->actual; };
      if (in_step && std::ranges::any_of(changes, lacks_it)) {
        ignored_.insert(std::string(kOfKeys) + literal_expression(key));
      } else if ((in_step || values_vary(key)) && !lacks_it(changes[0])) {
        learn_value(key, changes);
      }
    }
    if (!in_step) learn_lone_names(differences);
    return masks_.size() + text_masks_.size() + ignored_.size() > before;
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
      const Shape shape = shape_of(*runs_[run].profile, leeway_of(run), Arrangement::counts, limits_).shape;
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
  void learn_value(const std::string& key, const std::vector<const Finding*>& changes) {
    const std::string& first = *changes[0]->expected;
    const std::string& second = *changes[0]->actual;
    static const Pattern has_words(R"(^"[^"]*[A-Za-z]{3}[^"]*[ /][^"]*"$)");
    const size_t before = masks_.size() + text_masks_.size();
    if (first.starts_with('{') && second.starts_with('{')) {
      Findings inside;
      attempt(inside, "", [&] {
        const auto form = [](const std::string& text) {
          return read_exact_form(memory_source(replace_all(text, ": *", ": 0"), ""), {}).exact;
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
    if (masks_.size() + text_masks_.size() > before) return;
    if (changes[0]->place.path == "keys") {
      masks_.insert(child_path("", *changes[0]->names.begin()));
    } else if (has_key(key) && !learn_for_names(key, changes)) {
      std::erase_if(masks_, [&](const std::string& mask) { return is_for_name(mask, key); });
      masks_.insert(key.starts_with('/') ? "/**" + child_path("", key) : key);
    }
  }

  static bool is_for_name(const std::string& mask, const std::string& key) {
    return mask.starts_with('/') && pointer_steps(mask).size() == 2 && pointer_steps(mask)[1] == key;
  }

  // Where the key varies under a few names and at least as many keep theirs, only those are masked.
  bool learn_for_names(const std::string& key, const std::vector<const Finding*>& changes) {
    constexpr size_t kMostNames = 4;
    std::set<std::string> own;
    std::ranges::copy_if(masks_, std::inserter(own, own.end()),
                         [&](const std::string& mask) { return is_for_name(mask, key); });
    const size_t before = own.size();
    for (const Finding* change : changes) {
      if (change->names.empty()) return false;
      std::string_view name = profile_.trace ? without_category(*change->names.begin()) : *change->names.begin();
      if (name.starts_with("- ")) name.remove_prefix(2);
      own.insert(to_pointer({std::string(name), key}));
    }
    std::set<std::string> holders;
    const Shape shape = shape_of(profile_, leeway_of(0), arrangement_, limits_).shape;
    for (const Shape::Head& head : shape.heads()) {
      const auto is_it = [&](const auto& detail) { return unescape_field(detail.first) == key; };
      if (std::ranges::any_of(details_in(head.text), is_it)) holders.emplace(name_in(head.text));
    }
    if (own.size() == before || own.size() > kMostNames || 2 * own.size() > holders.size()) return false;
    masks_.merge(own);
    return true;
  }

  // How many samples there are repeats only by chance.
  void mask_counts_of_samples() {
    static const Pattern of_samples(R"((?i)(?:(?:n|num|total|#)[ _]?(?:of )?)?samples|sample[ _]?count)");
    const Shape shape = shape_of(profile_, leeway_of(0), arrangement_, limits_).shape;
    for (const Shape::Head& head : shape.heads()) {
      for (const auto& [key, value] : details_in(head.text)) {
        if (!profile_.trace && of_samples.matches_all_of(key) && parse_decimal(value) && has_key(key))
          masks_.insert(key);
      }
    }
  }

  bool learn_order() {
    const bool has_order = profile_.trace && !profile_.roles.trace.is_from_rows()
                               ? profile_.roles.shape.arrangement != Arrangement::counts
                               : profile_.document->tree && !profile_.roles.shape.tables_say_all;
    if (arrangement_ || !has_order) return false;
    arrangement_ = Arrangement::counts;
    return true;
  }

  // Leaving out more than a few names, or than a third of them, would leave a golden that says little.
  bool learn_racy_events() {
    std::set<std::string> racy;
    const std::map<std::string, size_t> first = count_names(profile_);
    const Leeway leeway = leeway_of(0);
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
    const Shape plain = shape_of(profile_, leeway_of(0), arrangement_, limits_).shape;
    std::set<std::string> kept;
    for (const std::string& name : possible_settings(profile_)) {
      const auto shape = [&](size_t run) {
        return shape_of(describe_document(runs_[run].profile->document, {.kept = {{name}}}), leeway_of(run),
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

  [[nodiscard]] Lesson lesson() const {
    Lesson lesson{{{"golden", make_string("shape"), "Times differ between runs, so the golden holds the rest."}},
                  "its golden is its shape"};
    if (arrangement_)
      lesson.keys.push_back(
          {"arrange", make_string("counts"), "The order differs between runs, so it does not count."});
    std::set<std::string> kept = constant_settings();
    if (role_of_key(profile_.roles, kKeptDurations).shape == InShape::kept) kept.emplace(kKeptDurations);
    lesson.add_list("keep", kept, "These were the same in every run, and will be.");
    lesson.add_list("mask", masks_, "These values differed between runs. Their keys still count.");
    add_applied_text_masks(lesson, text_masks_, shape_of(profile_, leeway_of(0), arrangement_, limits_).unused);
    lesson.add_list("ignore", ignored_, "How often these occur, or whether, differed between runs.");
    return lesson;
  }

  const std::vector<Inspected>& runs_;
  const std::vector<std::vector<Rewrite>>& rewrites_;
  const Limits& limits_;
  const Profile& profile_;
  std::set<std::string> masks_;
  std::set<std::string> text_masks_ = date_expressions();
  std::set<std::string> ignored_;
  std::optional<Arrangement> arrangement_;
};

}  // namespace

std::variant<Lesson, std::string> learn_shape(const std::vector<Inspected>& runs,
                                              const std::vector<std::vector<Rewrite>>& rewrites, const Limits& limits) {
  return ShapeLearner(runs, rewrites, limits).run();
}

}  // namespace tracegold
