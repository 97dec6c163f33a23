#include "authoring/new/exact_learning.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "authoring/new/varying_text.hpp"
#include "base/text/strings.hpp"
#include "input/dialects/guess/header_guess.hpp"

namespace tracegold {
namespace {

class ExactLearner {
 public:
  ExactLearner(const std::vector<Inspected>& runs, std::vector<Leeway> leeways)
      : runs_(runs), leeways_(std::move(leeways)) {}

  std::optional<Lesson> run() {
    // Each round covers more keys, and a report lists only so many differences.
    constexpr int kMostRounds = 20;
    for (int round = 0; round < kMostRounds; ++round) {
      const Findings differences = compare_runs();
      if (differences.empty()) return lesson();
      // A key is renumbered first, which keeps more, and masked if that is not enough.
      std::map<std::string, const Finding*> by_key;
      for (const Finding& difference : differences) {
        if (difference.rule == Rule::diff_value) by_key.emplace(difference.key, &difference);
      }
      if (by_key.empty() || !std::ranges::all_of(by_key, [&](const auto& entry) { return learn(*entry.second); }))
        break;
    }
    return std::nullopt;
  }

 private:
  [[nodiscard]] Findings compare_runs() const {
    const auto form = [&](size_t run) {
      Leeway leeway = leeways_[run];
      for (const std::string& key : renumbered_) leeway.renumbered.emplace_back(key);
      for (const std::string& key : masks_) leeway.masks.emplace_back(key);
      add_text_masks(leeway, text_masks_);
      return exact_form(*runs_[run].profile, leeway);
    };
    const ExactForm first = form(0);
    Findings all;
    for (size_t run = 1; run < runs_.size(); ++run) append(all, compare_exact_forms(first, form(run), {}));
    return all;
  }

  bool learn(const Finding& difference) {
    const RecordKeys keys;
    const std::string& key = difference.key;
    const Quantity quantity = guess_header(key).quantity;
    if (key == keys.start || key == keys.duration || is_duration(quantity) || quantity == Quantity::share) return false;
    const std::string first = replace_all(difference.expected.value_or(""), "\"", "");
    const std::string second = replace_all(difference.actual.value_or(""), "\"", "");
    static const Pattern time(R"(\d[\d.]* ?(?:[nuµm]?s\b|%))");
    std::pair<std::string, std::string> timeless{first, second};
    if (time.replace(timeless.first, "") && time.replace(timeless.second, "") && timeless.first == timeless.second)
      return false;
    if (key.empty() || key == keys.name || contains(first, " ")) {
      const std::string expression = expression_for_change(first, second);
      if (!expression.empty() && text_masks_.insert(expression).second) return true;
      if (key.empty() || key == keys.name) return false;
    }
    if (quantity == Quantity::none && !masks_.contains(key) && renumbered_.insert(key).second) return true;
    renumbered_.erase(key);
    return masks_.insert(key).second;
  }

  [[nodiscard]] Lesson lesson() const {
    Lesson lesson{{}, "its times are the same in every run, so its golden is exact", true};

    lesson.add_list("renumber", renumbered_, "These ids differed between runs. Which events share one still counts.");
    lesson.add_list("mask", masks_, "These values differed between runs. Their keys still count.");
    lesson.add_list("mask_text", text_masks_, "The part in parentheses differed between runs.");
    return lesson;
  }

  const std::vector<Inspected>& runs_;
  std::vector<Leeway> leeways_;
  std::set<std::string> renumbered_;
  std::set<std::string> masks_;
  std::set<std::string> text_masks_;
};

}  // namespace

std::optional<Lesson> learn_exact(const std::vector<Inspected>& runs, std::vector<Leeway> leeways) {
  return ExactLearner(runs, std::move(leeways)).run();
}

}  // namespace tracegold
