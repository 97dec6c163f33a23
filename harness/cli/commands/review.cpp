// `tracegold review`: offers each golden that kept outputs would change, and writes those that are accepted.
#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/text/quoting.hpp"
#include "cli/commands.hpp"
#include "cli/delivery.hpp"
#include "cli/keyboard.hpp"
#include "cli/selection.hpp"
#include "cli/settings.hpp"
#include "golden/store/golden_change.hpp"
#include "golden/store/variant_goldens.hpp"
#include "report/progress.hpp"
#include "report/reporters.hpp"
#include "run/process/supervision.hpp"
#include "run/run_case.hpp"

namespace tracegold {
namespace {

constexpr size_t kLinesAtFirst = 100;    // about two screens
constexpr size_t kLinesAtMost = 10'000;  // as many as a terminal keeps

// A case without "run" keeps no folder, since its outputs are always at hand.
bool runs_nothing(const Suite& suite, const std::string& name) {
  bool has_commands = true;
  Findings broken;  // `run` says so
  attempt(broken, "",
          [&] { has_commands = !read_case(suite.cases() / name, name, suite.limits, suite.variant).commands.empty(); });
  return !has_commands;
}

Selection selection_to_review(const Options& options, const Suite& suite) {
  Selection selection = selection_from(options, suite);
  if (options.from) return selection;
  selection.artifacts = find_last_failures(suite, selection.names);
  for (const std::string& name : selection.names) {
    if (runs_nothing(suite, name)) selection.artifacts.by_case[name] = {suite.cases() / name};
  }
  std::erase_if(selection.names, [&](const std::string& name) { return artifact_for(selection, name) == nullptr; });
  return selection;
}

class Review {
 public:
  Review(const Options& options, const Suite& suite) : options_(options), suite_(suite), style_(style_from(options)) {}

  // The result has the goldens that were accepted.
  Result take_case(const std::string& name, const Artifact& artifact) {
    std::vector<Golden> goldens;
    Result result = as_delivered(options_, propose_goldens(suite_, name, artifact, goldens));
    const std::vector<Change> changes = std::exchange(result.changes, {});
    if (has_error(result.findings)) {
      ++faulty_;
      say(terminal_result(result, style_));
    }
    for (size_t i = 0; i < changes.size() && !was_interrupted(); ++i) {
      bool stale = false;
      std::vector<std::string> lines;
      const bool was_read = attempt(result.findings, "", [&] {
        const Source before = stored_golden(changes[i].path, suite_.limits);
        const bool is_newer = is_newer_than(artifact, suite_, name, goldens[i]);
        // A folder that the user names may well come from another revision.
        stale = is_newer && !options_.from;
        if (is_newer && options_.from && !has_quit_)
          say_line(
              fmt::format("\n{} has changed since these outputs were kept. Accepting may undo that.", changes[i].path));
        if (!stale && !has_quit_)
          lines = changed_lines(before, text_of_golden(goldens[i], suite_.limits), kLinesAtMost);
      });
      if (!was_read) {
        say(terminal_result({name, {result.findings.back()}}, style_));
      } else if (stale) {
        say_line(fmt::format("Not offered: {} is not as it was in the last failing run. Run {} again.", changes[i].path,
                             name));
      } else if (has_quit_ || !offer(result, changes[i], lines)) {
        ++left_;
      } else if (Findings failure; attempt(failure, "", [&] { write_goldens(suite_, name, {goldens[i]}); })) {
        ++accepted_;
        result.changes.push_back({changes[i].kind, changes[i].path});
      } else {
        say(terminal_result({name, failure}, style_));
        append(result.findings, std::move(failure));
        break;
      }
    }
    return result;
  }

  void sum_up() const {
    if (accepted_ + left_ + faulty_ > 0) {
      say_line(fmt::format("{} accepted, {} left{}", counted(accepted_, "golden"), left_,
                           faulty_ > 0 ? fmt::format("; {} not offered", counted(faulty_, "case")) : ""));
    } else if (options_.from) {
      say_line("Nothing to review: no golden would change.");
    } else {
      say_line(fmt::format(
          "Nothing to review in {}. If tracegold run kept its outputs elsewhere, name that folder with --scratch.",
          shown_path(suite_.scratch)));
    }
  }

 private:
  // Standard output may have to be one JSON object.
  void say(std::string_view text) const { (options_.format == "json" ? print_error : print)(text); }
  void say_line(std::string_view text) const { say(for_terminal(text) + "\n"); }

  bool offer(const Result& result, const Change& change, const std::vector<std::string>& lines) {
    say(terminal_offer(result, change, style_));
    size_t shown = std::min(lines.size(), kLinesAtFirst);
    say(terminal_changed_lines(std::span(lines).first(shown), style_));
    while (true) {
      const size_t hidden = lines.size() - shown;
      say(fmt::format("[a]ccept, [s]kip{}, [q]uit? ", hidden > 0 ? fmt::format(", show {} [m]ore", hidden) : ""));
      const std::string answer = keyboard_.next().value_or("quit");
      const auto is = [&](std::string_view word) {
        const bool chosen = answer == word || answer == word.substr(0, 1);
        if (chosen) say_line(word);
        return chosen;
      };
      if (is("accept")) return true;
      has_quit_ = is("quit");
      if (has_quit_ || is("skip")) return false;
      if (hidden > 0 && is("more")) {
        say(terminal_changed_lines(std::span(lines).subspan(std::exchange(shown, lines.size())), style_));
      } else {
        say_line(fmt::format("{} is none of these.", in_quotes(answer)));
      }
    }
  }

  const Options& options_;
  const Suite& suite_;
  TerminalStyle style_;
  Keyboard keyboard_;
  bool has_quit_ = false;
  size_t accepted_ = 0;
  size_t left_ = 0;
  size_t faulty_ = 0;
};

}  // namespace

int review_command(const Options& options) {
  const Suite suite = suite_from(options);
  const Selection selection = selection_to_review(options, suite);
  const Supervision supervision;
  std::vector<Result> results;
  tell_passed_over(options, selection, results);
  Review review(options, suite);
  for (const std::string& name : selection.names) {
    if (!was_interrupted()) results.push_back(review.take_case(name, *artifact_for(selection, name)));
  }
  if (std::ranges::any_of(results, [](const Result& result) { return !result.changes.empty(); }))
    add_aside(options, enlist_variant(suite, results, false), results);
  review.sum_up();
  if (was_interrupted()) {
    add_aside(options,
              {"tracegold", {error(Rule::input_interrupted, {}, "Interrupted. What was accepted is written.")}},
              results);
  }
  return conclude(options, std::move(results));
}

}  // namespace tracegold
