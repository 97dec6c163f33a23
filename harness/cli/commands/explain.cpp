// `tracegold explain`: the catalogue of rules as text, as JSON, or as the page docs/rules.md.
#include <fmt/format.h>

#include "base/findings/catalogue.hpp"
#include "base/text/quoting.hpp"
#include "base/text/strings.hpp"
#include "base/text/suggestion.hpp"
#include "cli/commands.hpp"
#include "cli/settings.hpp"
#include "report/progress.hpp"
#include "report/reporters.hpp"

namespace tracegold {
namespace {

using Paragraphs = std::vector<std::pair<std::string, std::string>>;

std::string tuning(const RuleEntry& rule) {
  std::vector<std::string> settings;
  for (const std::string_view name : split_words(rule.thresholds))
    settings.push_back(fmt::format("`{}` ({})", name, default_threshold(name)));
  std::string text = settings.empty() ? ""
                                      : fmt::format("{}, in a case's `thresholds` or with `check --set NAME=VALUE`. ",
                                                    join(settings, ", "));
  if (can_switch_off(rule.rule)) text += fmt::format(R"(To switch it off: `"off": {{"{}": "the reason"}}`.)", rule.id);
  return std::string(trim(text));
}

Paragraphs paragraphs_of(const RuleEntry& rule) {
  Paragraphs paragraphs{{"Means", std::string(rule.meaning)},
                        {"Quiet on", std::string(rule.quiet_on)},
                        {"Real bug", std::string(rule.real_bug)},
                        {"Usual fix", std::string(rule.fix)},
                        {"Tuning", tuning(rule)}};
  std::erase_if(paragraphs, [](const auto& paragraph) { return paragraph.second.empty(); });
  return paragraphs;
}

std::string wrapped(std::string_view text, size_t indent) {
  constexpr size_t kWidth = 100;
  std::string lines;
  size_t column = indent;
  for (const std::string_view word : split_words(text)) {
    if (column > indent && column + word.size() >= kWidth) {
      lines.append("\n").append(column = indent, ' ');
    } else if (column > indent) {
      lines += ' ';
    }
    lines += word;
    column += word.size() + 1;
  }
  return lines;
}

std::string_view first_sentence(std::string_view text) {
  const size_t stop = text.find(". ");
  return stop == std::string_view::npos ? text : text.substr(0, stop + 1);
}

std::string as_text(const std::vector<RuleEntry>& rules, bool in_full) {
  constexpr size_t kIdColumn = 20;
  constexpr size_t kHeadingColumn = 13;
  std::string text;
  for (const RuleEntry& rule : rules) {
    if (!in_full) {
      text += fmt::format("{:{}}{}\n", rule.id, kIdColumn, wrapped(first_sentence(rule.meaning), kIdColumn));
      continue;
    }
    text += fmt::format("{}{}\n", text.empty() ? "" : "\n", rule.id);
    for (const auto& [heading, paragraph] : paragraphs_of(rule))
      text += fmt::format("{:{}}{}\n", "  " + heading, kHeadingColumn,
                          wrapped(replace_all(paragraph, "`", ""), kHeadingColumn));
  }
  return text;
}

std::string as_markdown(const std::vector<RuleEntry>& rules) {
  std::string page =
      "# Rules\n\n"
      "An error is something that a maintainer would file as a bug; a suspicion is a warning, and does not change the "
      "exit\n"
      "status. One cause gives one finding, with a count and a few examples. Findings named `case`, `golden`, `input` "
      "and `usage`\n"
      "mean that tracegold could not judge (exit 2).\n\n"
      "This page is the output of `tracegold explain --markdown`, and a test keeps it so.\n";
  for (const RuleEntry& rule : rules) {
    page += fmt::format("\n## {}\n\n{}\n\n", rule.id, wrapped(rule.meaning, 0));
    for (const auto& [heading, paragraph] : paragraphs_of(rule)) {
      if (heading != "Means") page += fmt::format("- {}\n", wrapped(fmt::format("**{}:** {}", heading, paragraph), 2));
    }
  }
  return page;
}

Value as_json(const std::vector<RuleEntry>& rules) {
  Value list = make_array();
  for (const RuleEntry& rule : rules) {
    Value& entry = list.items.emplace_back(make_object());
    add(entry, "id", make_string(std::string(rule.id)));
    for (const auto& [heading, paragraph] : paragraphs_of(rule))
      add(entry, replace_all(lower_case(heading), " ", "_"), make_string(paragraph));
  }
  return list;
}

}  // namespace

int explain_command(const Options& options) {
  std::vector<RuleEntry> rules(catalogue().begin(), catalogue().end());
  for (const std::string& word : options.words) {
    std::set<Rule> named = rules_named(word);
    named.merge(rules_named(word + ".*"));
    std::erase_if(rules, [&](const RuleEntry& entry) { return !named.contains(entry.rule); });
    if (rules.empty()) wrong_usage(fmt::format("There is no rule {}.{}", in_quotes(word), suggest(word, rule_ids())));
  }
  if (options.format == "json") {
    print(json_listing("rules", as_json(rules)));
  } else {
    print(options.markdown ? as_markdown(rules) : as_text(rules, !options.words.empty()));
  }
  return 0;
}

}  // namespace tracegold
